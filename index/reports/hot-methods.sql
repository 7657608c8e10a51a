-- title: The Java methods that were running most often
-- top: 25
-- fraction: Percent
SELECT top_method(stack_id) AS "Method", sum(samples) AS "Samples",
       total(samples) / sum(sum(samples)) OVER () AS "Percent"
FROM (SELECT stack_id, count(*) AS samples FROM "jdk.ExecutionSample" GROUP BY stack_id
      UNION ALL
      SELECT stack_id, count(*) FROM "datadog.ExecutionSample" GROUP BY stack_id)
GROUP BY "Method"
ORDER BY "Samples" DESC, "Method";
