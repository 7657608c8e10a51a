-- title: Jikes RVM: each optimizing compilation, against the time that the controller expected
-- flag: Succeeded
-- remedy: Run Jikes RVM with -X:aos:logging_level=2 and open its AOSLog.txt.
SELECT ts AS "Start", method AS "Method", level AS "Level", queueWait AS "Queued", dur AS "Took",
       compileTime AS "Expected", succeeded AS "Succeeded"
FROM "aos.Compilation"
WHERE compiler <> 'baseline'
ORDER BY ts;
