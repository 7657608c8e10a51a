-- title: Each thread's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
WITH sampled AS (
    SELECT jvm_id, feedlet_id, thread_name, sum(weight) AS bytes
    FROM "jdk.ObjectAllocationSample" GROUP BY 1, 2, 3
), buffered AS (
    SELECT jvm_id, feedlet_id, thread_name, sum(tlabSize)
    FROM "jdk.ObjectAllocationInNewTLAB" GROUP BY 1, 2, 3
    UNION ALL
    SELECT jvm_id, feedlet_id, thread_name, sum(allocationSize)
    FROM "jdk.ObjectAllocationOutsideTLAB" GROUP BY 1, 2, 3
), allocated AS (
    SELECT * FROM sampled
    UNION ALL
    SELECT * FROM buffered WHERE jvm_id NOT IN (SELECT jvm_id FROM sampled)
)
SELECT thread_name AS "Thread", total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM allocated
GROUP BY feedlet_id
ORDER BY "Allocation Pressure" DESC, "Thread";
