-- title: Exception and error events, by class
-- An Error leaves up to three events; the report named throwables counts each once.
WITH thrown AS (
    SELECT thrownClass, count(*) AS events FROM "jdk.JavaExceptionThrow" GROUP BY 1
    UNION ALL SELECT thrownClass, count(*) FROM "jdk.JavaErrorThrow" GROUP BY 1
)
SELECT thrownClass AS "Class", sum(events) AS "Count"
FROM thrown
GROUP BY "Class"
ORDER BY "Count" DESC, "Class";
