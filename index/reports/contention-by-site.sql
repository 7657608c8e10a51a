-- title: Waits to enter a monitor, by the stack that waited
-- nanoseconds: Avg., Max.
SELECT top_method(stack_id) AS "StackTrace", sum(waits) AS "Count",
       total(waited) / sum(waits) AS "Avg.", max(longest) AS "Max."
FROM (SELECT stack_id, count(*) AS waits, sum(dur) AS waited, max(dur) AS longest
      FROM "jdk.JavaMonitorEnter" GROUP BY stack_id)
GROUP BY stack_methods(stack_id)
ORDER BY "Max." DESC;
