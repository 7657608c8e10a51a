-- title: Jikes RVM: the branches and switches that baseline code ran most often
-- top: 25
-- fraction: Taken
-- remedy: Run Jikes RVM with -X:aos:final_report_level=2 and open its EdgeCounters.
SELECT method AS "Method", bci AS "Index", direction AS "Kind", taken + notTaken AS "Count",
       1.0 * taken / (taken + notTaken) AS "Taken", NULL AS "Cases"
FROM "aos.Branch"
WHERE taken + notTaken > 0
UNION ALL
SELECT method, bci, 'switch', count, NULL, counts FROM "aos.Switch" WHERE count > 0
ORDER BY "Count" DESC, "Method", "Index";
