-- title: Socket writes and their bytes, by host
-- bytes: Total Written
SELECT host AS "Host", count(*) AS "Writes", sum(bytesWritten) AS "Total Written"
FROM "jdk.SocketWrite"
GROUP BY host
ORDER BY "Total Written" DESC, host;
