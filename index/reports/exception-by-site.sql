-- title: Exception and error events, by method
-- An Error leaves up to three events; the report named throwables counts each once.
WITH thrown AS (
    SELECT stack_id, count(*) AS events FROM "jdk.JavaExceptionThrow" GROUP BY 1
    UNION ALL SELECT stack_id, count(*) FROM "jdk.JavaErrorThrow" GROUP BY 1
)
SELECT constructing_method(stack_id) AS "Method", sum(events) AS "Count"
FROM thrown
GROUP BY "Method"
ORDER BY "Count" DESC, "Method";
