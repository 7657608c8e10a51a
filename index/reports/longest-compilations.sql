-- title: The methods that took longest to compile
-- top: 25
-- flag: Succeeded
SELECT ts AS "Start Time", dur AS "Duration", method AS "Method",
       compileLevel AS "Compilation Level", coalesce(succeded, succeeded) AS "Succeeded"
FROM "jdk.Compilation"
ORDER BY dur DESC;
