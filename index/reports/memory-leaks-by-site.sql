-- title: Sampled objects that are still alive: the newest of each method
-- nanoseconds: Object Age
-- remedy: These events are written when a recording stops or is dumped.
SELECT allocationTime AS "Alloc. Time", non_boot_method(stack_id) AS "Application Method",
       coalesce(objectAge, ts - allocationTime) AS "Object Age", lastKnownHeapUsage AS "Heap Usage"
FROM "jdk.OldObjectSample"
WHERE (jvm_id, ts) IN (SELECT jvm_id, max(ts) FROM "jdk.OldObjectSample" GROUP BY jvm_id)
GROUP BY "Application Method" HAVING allocationTime = max(allocationTime)
ORDER BY allocationTime;
