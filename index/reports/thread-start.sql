-- title: Platform threads: what started each, and how long it lived
-- nanoseconds: Duration
WITH ends AS (
    SELECT feedlet_id, max(ts) AS ended FROM "jdk.ThreadEnd" GROUP BY feedlet_id
)
SELECT ts AS "Start Time", top_method(stack_id) AS "Stack Trace", thread_name AS "Thread",
       ended - ts AS "Duration"
FROM "jdk.ThreadStart" LEFT JOIN ends USING (feedlet_id)
ORDER BY "Duration" DESC NULLS FIRST, ts;
