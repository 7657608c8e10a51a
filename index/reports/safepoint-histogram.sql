-- title: Pauses by length, on a logarithmic scale
-- remedy: A log from -Xlog:safepoint has them all.
SELECT jvm_id AS "JVM", kind AS "Pauses", at_least AS "At Least", below AS "Below",
       count AS "Count", total AS "Total"
FROM pause_histogram;
