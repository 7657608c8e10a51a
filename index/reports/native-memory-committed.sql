-- title: Native memory committed, by what the JVM uses it for
-- bytes: First Observed, Average, Last Observed, Maximum
-- remedy: The JVM must also run with -XX:NativeMemoryTracking=summary.
SELECT type AS "Memory Type", earliest(committed, ts) AS "First Observed",
       avg(committed) AS "Average", latest(committed, ts) AS "Last Observed",
       max(committed) AS "Maximum"
FROM "jdk.NativeMemoryUsage"
GROUP BY jvm_id, type
ORDER BY "Maximum" DESC, type;
