-- title: The Java methods that were running most often
-- top: 25
-- fraction: Percent
-- Jikes RVM's table at exit is preferred to its log, which loses sight of top-level code.
SELECT top_method(stack_id) AS "Method", sum(samples) AS "Samples",
       total(samples) / sum(sum(samples)) OVER () AS "Percent"
FROM (SELECT stack_id, sum(weight) AS samples FROM cpu_samples
      WHERE NOT EXISTS (SELECT 1 FROM "aos.MethodSamples")
      GROUP BY stack_id
      UNION ALL
      SELECT stack_id, total FROM "aos.MethodSamples")
GROUP BY "Method"
ORDER BY "Samples" DESC, "Method";
