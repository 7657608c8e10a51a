-- title: The number, total and percentiles of the GC's pauses
-- layout: form
-- nanoseconds: Total Pause Time, Minimum Pause Time, Median Pause Time, Average Pause Time
-- nanoseconds: P90 Pause Time, P95 Pause Time, P99 Pause Time, P99.9% Pause Time
-- nanoseconds: Maximum Pause Time
SELECT sum(dur) AS "Total Pause Time", count(*) AS "Number of Pauses",
       min(dur) AS "Minimum Pause Time", weibull_percentile(dur, 50) AS "Median Pause Time",
       avg(dur) AS "Average Pause Time", weibull_percentile(dur, 90) AS "P90 Pause Time",
       weibull_percentile(dur, 95) AS "P95 Pause Time",
       weibull_percentile(dur, 99) AS "P99 Pause Time",
       weibull_percentile(dur, 99.9) AS "P99.9% Pause Time", max(dur) AS "Maximum Pause Time"
FROM "jdk.GCPhasePause"
HAVING count(*) > 0;
