-- title: Time in each phase of the GC's worker threads
-- nanoseconds: Average, P95, Longest, Total
SELECT name AS "Name",
       avg(dur) AS "Average", weibull_percentile(dur, 95) AS "P95", max(dur) AS "Longest",
       count(*) AS "Count", sum(dur) AS "Total"
FROM "jdk.GCPhaseParallel"
GROUP BY name
ORDER BY "Total" DESC;
