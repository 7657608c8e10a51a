-- title: The Java methods that were running most often
-- top: 25
-- fraction: Percent
-- Jikes RVM's table at exit is preferred to its log, which loses sight of top-level code.
SELECT top_method(stack_id) AS "Method", sum(samples) AS "Samples",
       total(samples) / sum(sum(samples)) OVER () AS "Percent"
FROM (SELECT stack_id, count(*) AS samples FROM "jdk.ExecutionSample" GROUP BY stack_id
      UNION ALL
      SELECT stack_id, count(*) FROM "datadog.ExecutionSample" GROUP BY stack_id
      UNION ALL
      SELECT stack_id, total FROM "aos.MethodSamples"
      UNION ALL
      SELECT stack_id, sum(samples) FROM "aos.Hotness"
      WHERE NOT EXISTS (SELECT 1 FROM "aos.MethodSamples")
      GROUP BY stack_id)
GROUP BY "Method"
ORDER BY "Samples" DESC, "Method";
