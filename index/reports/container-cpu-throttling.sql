-- title: How much the container's CPU quota has held it back
-- layout: form
-- remedy: Only a JVM that runs in a container writes these events.
SELECT cpuElapsedSlices AS "CPU Elapsed Slices", cpuThrottledSlices AS "CPU Throttled Slices",
       cpuThrottledTime AS "CPU Throttled Time"
FROM "jdk.ContainerCPUThrottling"
GROUP BY jvm_id HAVING ts = max(ts);
