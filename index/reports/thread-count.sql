-- title: The number of Java threads over time
SELECT ts AS "Time", activeCount AS "Active Threads", daemonCount AS "Daemon Threads",
       accumulatedCount AS "Accumulated Threads", peakCount AS "Peak Threads"
FROM "jdk.JavaThreadStatistics"
ORDER BY ts;
