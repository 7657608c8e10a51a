-- title: The methods that used the most CPU time, by the CPU-time sampler
-- top: 25
-- fraction: Percent
-- remedy: The CPU-time sampler needs JDK 25 or later, on Linux.
SELECT top_method(stack_id) AS "Method", sum(samples) AS "Samples",
       total(samples) / sum(sum(samples)) OVER () AS "Percent"
FROM (SELECT stack_id, count(*) AS samples FROM "jdk.CPUTimeSample" GROUP BY stack_id)
GROUP BY "Method"
ORDER BY "Samples" DESC, "Method";
