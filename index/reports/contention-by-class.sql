-- title: Waits to enter a monitor, by the class of the lock
-- nanoseconds: Avg., P90, Max.
SELECT monitorClass AS "Lock Class", count(*) AS "Count", avg(dur) AS "Avg.",
       weibull_percentile(dur, 90) AS "P90", max(dur) AS "Max."
FROM "jdk.JavaMonitorEnter"
GROUP BY monitorClass
ORDER BY "Max." DESC;
