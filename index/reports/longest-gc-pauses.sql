-- title: The longest GC pauses, with the heap before and after
-- top: 25
-- remedy: A log from -Xlog:gc has them all, or for ZGC from -Xlog:gc,gc+phases.
SELECT jvm_id AS "JVM", ts AS "Start", name AS "Name", cause AS "Cause", dur AS "Duration",
       heap_before AS "Heap Before", heap_after AS "Heap After"
FROM gc_pauses
ORDER BY dur DESC, ts
LIMIT 1000;
