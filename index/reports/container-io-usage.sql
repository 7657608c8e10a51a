-- title: Block I/O that the container has done
-- layout: form
-- remedy: Only a JVM that runs in a container writes these events.
SELECT serviceRequests AS "Block IO Request Count", dataTransferred AS "Block IO Transfer"
FROM "jdk.ContainerIOUsage"
GROUP BY jvm_id HAVING ts = max(ts);
