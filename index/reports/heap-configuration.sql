-- title: The heap's size and pointer format
-- layout: form
SELECT initialSize AS "Initial Heap Size", minSize AS "Minimum Heap Size",
       maxSize AS "Maximum Heap Size", usesCompressedOops AS "If Compressed Oops Are Used",
       compressedOopsMode AS "Compressed Oops Mode"
FROM "jdk.GCHeapConfiguration"
GROUP BY jvm_id HAVING ts = max(ts);
