-- title: Time stopped for each VM operation, split into reaching the safepoint and the work
-- remedy: A log from -Xlog:safepoint has them all.
SELECT jvm_id AS "JVM", name AS "Operation", count AS "Count", total AS "Total", share AS "Share",
       ttsp AS "Reaching", vmop AS "Inside", p50 AS "Median", p99 AS "P99", max AS "Longest",
       is_lower_bound AS "Lower Bound"
FROM pause_totals
WHERE kind = 'safepoint' AND NOT is_overall;
