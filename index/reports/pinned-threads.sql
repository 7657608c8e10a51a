-- title: Where virtual threads blocked while pinned to their carrier
-- nanoseconds: Longest Pinning, Total Time Pinned
SELECT non_boot_method(stack_id) AS "Method", count(*) AS "Pinned Count",
       max(dur) AS "Longest Pinning", sum(dur) AS "Total Time Pinned"
FROM "jdk.VirtualThreadPinned"
GROUP BY "Method"
ORDER BY "Total Time Pinned" DESC;
