-- title: The share of time stopped, and percentiles of safepoints and GC pauses
-- layout: form
-- remedy: A log from -Xlog:safepoint,gc has them all.
SELECT jvm_id AS "JVM", CASE kind WHEN 'gc' THEN 'GC pauses' ELSE 'Safepoints' END AS "Pauses",
       count AS "Count", total AS "Total", share AS "Share of Time", p50 AS "Median", p99 AS "P99",
       max AS "Longest", ttsp AS "Total Time to Safepoint", p99_ttsp AS "P99 Time to Safepoint",
       max_ttsp AS "Longest Time to Safepoint", is_lower_bound AS "Lower Bounds",
       (SELECT notice FROM pause_notices WHERE jvm_id = pause_totals.jvm_id) AS "Note"
FROM pause_totals
WHERE is_overall;
