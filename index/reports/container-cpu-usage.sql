-- title: CPU time that the container has used
-- layout: form
-- remedy: Only a JVM that runs in a container writes these events.
SELECT cpuTime AS "CPU Time", cpuUserTime AS "CPU User Time", cpuSystemTime AS "CPU System Time"
FROM "jdk.ContainerCPUUsage"
GROUP BY jvm_id HAVING ts = max(ts);
