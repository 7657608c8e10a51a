-- title: Each method's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
WITH sampled AS (
    SELECT jvm_id, stack_id, sum(weight) AS bytes FROM "jdk.ObjectAllocationSample" GROUP BY 1, 2
), buffered AS (
    SELECT jvm_id, stack_id, sum(tlabSize) FROM "jdk.ObjectAllocationInNewTLAB" GROUP BY 1, 2
    UNION ALL
    SELECT jvm_id, stack_id, sum(allocationSize)
    FROM "jdk.ObjectAllocationOutsideTLAB" GROUP BY 1, 2
), allocated AS (
    SELECT * FROM sampled
    UNION ALL
    SELECT * FROM buffered WHERE jvm_id NOT IN (SELECT jvm_id FROM sampled)
)
SELECT top_method(stack_id) AS "Method",
       total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM allocated
GROUP BY "Method"
ORDER BY "Allocation Pressure" DESC, "Method";
