-- title: Exception and error events, by message
-- secret: Message
-- An Error leaves up to three events; the report named throwables counts each once.
WITH thrown AS (
    SELECT message, count(*) AS events FROM "jdk.JavaExceptionThrow" GROUP BY 1
    UNION ALL SELECT message, count(*) FROM "jdk.JavaErrorThrow" GROUP BY 1
)
SELECT message AS "Message", sum(events) AS "Count"
FROM thrown
GROUP BY "Message"
ORDER BY "Count" DESC, "Message";
