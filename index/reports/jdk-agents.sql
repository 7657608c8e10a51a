-- title: The Java and native agents in the JVM
-- timestamp: Time
-- nanoseconds: Initialization
-- secret: Options
SELECT initializationTime AS "Time", initializationDuration AS "Initialization", name AS "Name",
       options AS "Options"
FROM "jdk.JavaAgent"
UNION SELECT initializationTime, initializationDuration, name, options FROM "jdk.NativeAgent"
ORDER BY "Time";
