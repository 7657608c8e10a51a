-- title: Time in each kind of VM operation
-- nanoseconds: Average Duration, Longest Duration, Total Duration
SELECT operation AS "VM Operation", avg(dur) AS "Average Duration", max(dur) AS "Longest Duration",
       count(*) AS "Count", sum(dur) AS "Total Duration"
FROM "jdk.ExecuteVMOperation"
GROUP BY operation
ORDER BY "Total Duration" DESC;
