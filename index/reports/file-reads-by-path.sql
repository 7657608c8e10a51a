-- title: File reads and their bytes, by path
-- bytes: Total Read
SELECT path AS "Path", count(*) AS "Reads", sum(bytesRead) AS "Total Read"
FROM "jdk.FileRead"
GROUP BY path
ORDER BY "Total Read" DESC, path;
