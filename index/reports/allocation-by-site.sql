-- title: Each method's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
SELECT top_method(stack_id) AS "Method",
       total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM (SELECT stack_id, sum(weight) AS bytes FROM alloc_samples GROUP BY 1)
GROUP BY "Method"
ORDER BY "Allocation Pressure" DESC, "Method";
