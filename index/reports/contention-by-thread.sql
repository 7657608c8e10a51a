-- title: Waits to enter a monitor, by the thread that waited
-- nanoseconds: Avg, P90, Max.
SELECT thread_name AS "Thread", count(*) AS "Count", avg(dur) AS "Avg",
       weibull_percentile(dur, 90) AS "P90", max(dur) AS "Max."
FROM "jdk.JavaMonitorEnter"
GROUP BY feedlet_id
ORDER BY "Max." DESC;
