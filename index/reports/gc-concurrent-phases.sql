-- title: Time in each GC phase that runs beside the application
-- nanoseconds: Average, P95, Longest, Total
WITH phases AS (
    SELECT name, dur FROM "jdk.GCPhaseConcurrent"
    UNION ALL SELECT name, dur FROM "jdk.GCPhaseConcurrentLevel1"
)
SELECT name AS "Name",
       avg(dur) AS "Average", weibull_percentile(dur, 95) AS "P95", max(dur) AS "Longest",
       count(*) AS "Count", sum(dur) AS "Total"
FROM phases
GROUP BY name
ORDER BY "Total" DESC;
