-- title: The limits of the JVM's container
-- layout: form
-- remedy: Only a JVM that runs in a container writes these events.
SELECT containerType AS "Container Type", cpuSlicePeriod AS "CPU Slice Period",
       cpuQuota AS "CPU Quota", cpuShares AS "CPU Shares",
       effectiveCpuCount AS "Effective CPU Count", memorySoftLimit AS "Memory Soft Limit",
       memoryLimit AS "Memory Limit", swapMemoryLimit AS "Memory and Swap Limit",
       hostTotalMemory AS "Container Host Total Memory"
FROM "jdk.ContainerConfiguration"
GROUP BY jvm_id HAVING ts = max(ts);
