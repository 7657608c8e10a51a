-- title: Each class's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
WITH sampled AS (
    SELECT jvm_id, objectClass, sum(weight) AS bytes FROM "jdk.ObjectAllocationSample" GROUP BY 1, 2
), buffered AS (
    SELECT jvm_id, objectClass, sum(tlabSize) FROM "jdk.ObjectAllocationInNewTLAB" GROUP BY 1, 2
    UNION ALL
    SELECT jvm_id, objectClass, sum(allocationSize)
    FROM "jdk.ObjectAllocationOutsideTLAB" GROUP BY 1, 2
), allocated AS (
    SELECT * FROM sampled
    UNION ALL
    SELECT * FROM buffered WHERE jvm_id NOT IN (SELECT jvm_id FROM sampled)
)
SELECT objectClass AS "Object Type",
       total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM allocated
GROUP BY objectClass
ORDER BY "Allocation Pressure" DESC, "Object Type";
