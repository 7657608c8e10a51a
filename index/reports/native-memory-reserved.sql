-- title: Native memory reserved, by what the JVM uses it for
-- bytes: First Observed, Average, Last Observed, Maximum
-- remedy: The JVM must also run with -XX:NativeMemoryTracking=summary.
SELECT type AS "Memory Type", earliest(reserved, ts) AS "First Observed",
       avg(reserved) AS "Average", latest(reserved, ts) AS "Last Observed",
       max(reserved) AS "Maximum"
FROM "jdk.NativeMemoryUsage"
GROUP BY jvm_id, type
ORDER BY "Maximum" DESC, type;
