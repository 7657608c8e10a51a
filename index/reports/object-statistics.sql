-- title: The classes that fill the heap, and how much each has grown
-- bytes: Heap Space, Increase
WITH counts AS (
    SELECT jvm_id, ts, objectClass, count, totalSize FROM "jdk.ObjectCount"
    UNION ALL SELECT jvm_id, ts, objectClass, count, totalSize FROM "jdk.ObjectCountAfterGC"
)
SELECT objectClass AS "Class", latest(count, ts) AS "Count", latest(totalSize, ts) AS "Heap Space",
       latest(totalSize, ts) - earliest(totalSize, ts) AS "Increase"
FROM counts JOIN (SELECT jvm_id, max(ts) AS last_ts FROM counts GROUP BY jvm_id) USING (jvm_id)
GROUP BY jvm_id, objectClass HAVING max(ts) = last_ts
ORDER BY "Heap Space" DESC, objectClass;
