-- title: Platform threads: what started each, and how long it lived
-- timestamp: Start Time
-- nanoseconds: Duration
WITH lives (feedlet_id, thread_name, started, stack_id, ended) AS (
    SELECT feedlet_id, thread_name, ts, stack_id, NULL FROM "jdk.ThreadStart"
    UNION ALL SELECT feedlet_id, thread_name, NULL, NULL, ts FROM "jdk.ThreadEnd"
)
SELECT min(started) AS "Start Time", top_method(max(stack_id)) AS "Stack Trace",
       max(thread_name) AS "Thread", max(ended) - min(started) AS "Duration"
FROM lives
GROUP BY feedlet_id
ORDER BY "Duration" DESC NULLS FIRST, "Start Time", "Thread";
