-- title: The latest CPU load of each thread
SELECT thread_name AS "Thread", system AS "System", user AS "User"
FROM "jdk.ThreadCPULoad"
GROUP BY feedlet_id HAVING ts = max(ts)
ORDER BY user DESC, system DESC;
