-- title: Classes with a finalizer, and their objects
SELECT finalizableClass AS "Class Overriding Finalize", objects AS "Finalizable Objects on Heap",
       totalFinalizersRun AS "Finalizers Run"
FROM "jdk.FinalizerStatistics"
WHERE (jvm_id, ts) IN (SELECT jvm_id, max(ts) FROM "jdk.FinalizerStatistics" GROUP BY jvm_id)
ORDER BY objects DESC, finalizableClass;
