-- title: The system properties that the JVM started with
-- secret: Value named by Key
SELECT DISTINCT key AS "Key", value AS "Value"
FROM "jdk.InitialSystemProperty"
ORDER BY key;
