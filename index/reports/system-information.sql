-- title: The machine and its operating system
-- layout: form
-- bytes: Total Physical Memory Size
WITH memory AS (
    SELECT jvm_id, totalSize FROM "jdk.PhysicalMemory" GROUP BY jvm_id HAVING ts = max(ts)
), os AS (
    SELECT jvm_id, osVersion FROM "jdk.OSInformation" GROUP BY jvm_id HAVING ts = max(ts)
), virtualization AS (
    SELECT jvm_id, name FROM "jdk.VirtualizationInformation" GROUP BY jvm_id HAVING ts = max(ts)
), processors AS (
    SELECT jvm_id, cpu, cores, hwThreads, sockets, description
    FROM "jdk.CPUInformation" GROUP BY jvm_id HAVING ts = max(ts)
)
SELECT totalSize AS "Total Physical Memory Size", osVersion AS "OS Version",
       name AS "Virtualization", cpu AS "CPU Type", cores AS "Number of Cores",
       hwThreads AS "Number of Hardware Threads", sockets AS "Number of Sockets",
       description AS "CPU Description"
FROM memory
FULL JOIN os USING (jvm_id)
FULL JOIN virtualization USING (jvm_id)
FULL JOIN processors USING (jvm_id);
