-- title: CPU time spent in the GC's pauses
-- layout: form
-- nanoseconds: GC User Time, GC System Time, GC Wall Clock Time, Total Time
SELECT sum(userTime) AS "GC User Time", sum(systemTime) AS "GC System Time",
       sum(realTime) AS "GC Wall Clock Time", max(ts) - min(ts) AS "Total Time",
       count(*) AS "GC Count"
FROM "jdk.GCCPUTime"
GROUP BY jvm_id;
