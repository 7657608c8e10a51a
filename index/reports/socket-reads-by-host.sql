-- title: Socket reads and their bytes, by host
-- bytes: Total Read
SELECT host AS "Host", count(*) AS "Reads", sum(bytesRead) AS "Total Read"
FROM "jdk.SocketRead"
GROUP BY host
ORDER BY "Total Read" DESC, host;
