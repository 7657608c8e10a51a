-- title: Calls of System.gc() that blocked their thread
-- top: 25
SELECT ts AS "Start Time", dur AS "Duration", stack_methods(stack_id) AS "Stack Trace"
FROM "jdk.SystemGC"
WHERE NOT invokedConcurrent
ORDER BY dur DESC;
