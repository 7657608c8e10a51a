-- title: The environment that the JVM started in
-- secret: Value named by Key
SELECT DISTINCT key AS "Key", value AS "Value"
FROM "jdk.InitialEnvironmentVariable"
ORDER BY key;
