-- title: The threads that SafepointTimeout named as late
-- remedy: Run with -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 and keep the JVM's output.
SELECT jvm_id AS "JVM", thread_name AS "Thread", count(*) AS "Timeouts", min(ts) AS "First",
       max(ts) AS "Last"
FROM "hotspot.SafepointTimeout"
GROUP BY jvm_id, thread_name
ORDER BY "Timeouts" DESC;
