-- title: Time in each kind of GC pause
-- remedy: A log from -Xlog:gc has them all, or for ZGC from -Xlog:gc,gc+phases.
SELECT jvm_id AS "JVM", name AS "Name", count AS "Count", total AS "Total", share AS "Share",
       p50 AS "Median", p99 AS "P99", max AS "Longest"
FROM pause_totals
WHERE kind = 'gc' AND NOT is_overall;
