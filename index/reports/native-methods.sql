-- title: The native methods that threads were running or waiting in most often
-- top: 25
SELECT top_method(stack_id) AS "Method", sum(samples) AS "Samples"
FROM (SELECT stack_id, count(*) AS samples FROM "jdk.NativeMethodSample" GROUP BY stack_id)
GROUP BY "Method"
ORDER BY "Samples" DESC, "Method";
