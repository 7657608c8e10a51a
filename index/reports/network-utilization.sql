-- title: Traffic on each network interface
SELECT networkInterface AS "Network Interface",
       avg(readRate) AS "Avg. Read Rate", max(readRate) AS "Max. Read Rate",
       avg(writeRate) AS "Avg. Write Rate", max(writeRate) AS "Max. Write Rate"
FROM "jdk.NetworkUtilization"
GROUP BY networkInterface
ORDER BY networkInterface;
