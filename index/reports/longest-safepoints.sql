-- title: The longest safepoints, with their phases and late threads
-- top: 25
-- remedy: A log from -Xlog:safepoint has them all.
SELECT jvm_id AS "JVM", ts AS "Start", operation AS "Operation", total AS "Total",
       ttsp AS "Reaching", cleanup AS "Cleanup", vmop AS "Inside", leaving AS "Leaving",
       is_lower_bound AS "Lower Bound", late_threads AS "Late Threads"
FROM safepoints
ORDER BY total DESC, ts
LIMIT 1000;
