-- title: Waits to enter a monitor, by monitor
-- nanoseconds: Max Duration
SELECT address AS "Monitor Address", monitorClass AS "Class",
       count(DISTINCT feedlet_id) AS "Threads", max(dur) AS "Max Duration"
FROM "jdk.JavaMonitorEnter"
GROUP BY jvm_id, monitorClass
ORDER BY "Max Duration" DESC;
