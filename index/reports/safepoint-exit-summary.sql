-- title: The JVM's own count of operations, printed at exit
-- remedy: It comes from -Xlog:safepoint+stats, or up to JDK 11 from -XX:+PrintSafepointStatistics.
SELECT counts.jvm_id AS "JVM", operation AS "Operation", count AS "Count",
       coalesced AS "All Coalesced", maxSync AS "Longest Sync of All",
       maxVmop AS "Longest Operation of All"
FROM "hotspot.OperationCount" AS counts
JOIN "hotspot.SafepointSummary" AS summaries ON summaries.jvm_id = counts.jvm_id
ORDER BY counts.jvm_id, count DESC;
