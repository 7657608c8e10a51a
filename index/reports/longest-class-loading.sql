-- title: The classes that took longest to load
-- top: 25
SELECT ts AS "Time", loadedClass AS "Loaded Class", dur AS "Load Time"
FROM "jdk.ClassLoad"
ORDER BY dur DESC;
