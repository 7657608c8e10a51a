-- title: Each class's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
SELECT object AS "Object Type", total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM (SELECT object, sum(weight) AS bytes FROM alloc_samples GROUP BY 1)
GROUP BY object
ORDER BY "Allocation Pressure" DESC, "Object Type";
