-- title: The references that each collection processed
-- timestamp: Time
SELECT min(ts) AS "Time", gcId AS "GC ID",
       sum(count) FILTER (WHERE type = 'Soft reference') AS "Soft Ref.",
       sum(count) FILTER (WHERE type = 'Weak reference') AS "Weak Ref.",
       sum(count) FILTER (WHERE type = 'Phantom reference') AS "Phantom Ref.",
       sum(count) FILTER (WHERE type = 'Final reference') AS "Final Ref.",
       sum(count) AS "Total Count"
FROM "jdk.GCReferenceStatistics"
GROUP BY jvm_id, gcId
ORDER BY jvm_id, gcId;
