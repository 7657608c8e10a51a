-- title: Waits to enter a monitor, by class, with the address of the last one
-- address: Monitor Address
-- nanoseconds: Max Duration
SELECT latest(address, ts + dur) AS "Monitor Address", monitorClass AS "Class",
       count(DISTINCT feedlet_id) AS "Threads", max(dur) AS "Max Duration"
FROM "jdk.JavaMonitorEnter"
GROUP BY jvm_id, monitorClass
ORDER BY "Max Duration" DESC;
