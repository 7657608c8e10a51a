-- title: Where monitors were inflated
-- nanoseconds: Total Duration
SELECT top_method(stack_id) AS "Stack Trace", monitorClass AS "Monitor Class", count(*) AS "Count",
       sum(dur) AS "Total Duration"
FROM "jdk.JavaMonitorInflate"
GROUP BY stack_methods(stack_id), monitorClass
ORDER BY "Total Duration" DESC;
