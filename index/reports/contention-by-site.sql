-- title: Waits to enter a monitor, by the stack that waited
-- nanoseconds: Avg., Max.
SELECT top_method(stack_id) AS "StackTrace", count(*) AS "Count", avg(dur) AS "Avg.",
       max(dur) AS "Max."
FROM "jdk.JavaMonitorEnter"
GROUP BY stack_id
ORDER BY "Max." DESC;
