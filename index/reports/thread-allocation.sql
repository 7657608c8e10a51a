-- title: Bytes that each thread has allocated since it started
-- fraction: Percentage
-- bytes: Allocated
SELECT thread AS "Thread", allocated AS "Allocated",
       1.0 * allocated / sum(allocated) OVER () AS "Percentage"
FROM (SELECT thread, allocated FROM "jdk.ThreadAllocationStatistics"
      GROUP BY jvm_id, "thread.javaThreadId", "thread.osThreadId" HAVING ts = max(ts))
ORDER BY allocated DESC, thread;
