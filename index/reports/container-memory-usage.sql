-- title: Memory that the container uses
-- layout: form
-- remedy: Only a JVM that runs in a container writes these events.
SELECT memoryFailCount AS "Memory Fail Count", memoryUsage AS "Memory Usage",
       swapMemoryUsage AS "Memory and Swap Usage"
FROM "jdk.ContainerMemoryUsage"
GROUP BY jvm_id HAVING ts = max(ts);
