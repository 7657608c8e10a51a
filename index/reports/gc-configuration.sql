-- title: Which collectors ran, and how they were set up
-- layout: form
SELECT youngCollector AS "Young GC", oldCollector AS "Old GC",
       parallelGCThreads AS "Parallel GC Threads", concurrentGCThreads AS "Concurrent GC Threads",
       usesDynamicGCThreads AS "Dynamic GC Threads",
       isExplicitGCConcurrent AS "Concurrent Explicit GC",
       isExplicitGCDisabled AS "Disable Explicit GC", pauseTarget AS "Pause Target",
       gcTimeRatio AS "GC Time Ratio"
FROM "jdk.GCConfiguration"
GROUP BY jvm_id HAVING ts = max(ts);
