-- title: The processes on the machine
-- timestamp: First Observed, Last Observed
-- secret: Command Line
SELECT min(ts) AS "First Observed", max(ts) AS "Last Observed", pid AS "PID",
       latest(commandLine, ts) AS "Command Line"
FROM "jdk.SystemProcess"
GROUP BY jvm_id, pid
ORDER BY "First Observed", CAST(pid AS INTEGER);
