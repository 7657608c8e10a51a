-- title: The modules in use
SELECT DISTINCT "source.name" AS "Name"
FROM "jdk.ModuleRequire"
ORDER BY "Name";
