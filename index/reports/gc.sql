-- title: Every garbage collection
-- bytes: Heap Before GC, Heap After GC
WITH heap AS (
    SELECT jvm_id, gcId,
           max(heapUsed) FILTER (WHERE "when" = 'Before GC') AS used_before,
           max(heapUsed) FILTER (WHERE "when" = 'After GC') AS used_after
    FROM "jdk.GCHeapSummary"
    GROUP BY jvm_id, gcId
), generations AS (
    SELECT jvm_id, gcId, 'Young Garbage Collection' AS type FROM "jdk.YoungGarbageCollection"
    UNION SELECT jvm_id, gcId, 'Old Garbage Collection' FROM "jdk.OldGarbageCollection"
)
SELECT ts AS "Start", gcId AS "GC ID", coalesce(type, name) AS "Type",
       used_before AS "Heap Before GC", used_after AS "Heap After GC",
       longestPause AS "Longest Pause"
FROM "jdk.GarbageCollection"
LEFT JOIN heap USING (jvm_id, gcId)
LEFT JOIN generations USING (jvm_id, gcId)
ORDER BY ts;
