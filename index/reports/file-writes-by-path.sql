-- title: File writes and their bytes, by path
-- bytes: Total Written
SELECT path AS "Path", count(*) AS "Writes", sum(bytesWritten) AS "Total Written"
FROM "jdk.FileWrite"
GROUP BY path
ORDER BY "Total Written" DESC, path;
