-- title: Every safepoint, from its start until it begins to release the threads
-- timestamp: Start Time
-- nanoseconds: Duration, State Synchronization
-- remedy: The durations need jdk.SafepointEnd as well as jdk.SafepointBegin.
WITH parts (jvm_id, safepointId, began, ended, synchronizing, critical, threads) AS (
    SELECT jvm_id, safepointId, ts, NULL, NULL, jniCriticalThreadCount, totalThreadCount
    FROM "jdk.SafepointBegin"
    UNION ALL
    SELECT jvm_id, safepointId, NULL, ts, NULL, NULL, NULL FROM "jdk.SafepointEnd"
    UNION ALL
    SELECT jvm_id, safepointId, NULL, NULL, dur, NULL, NULL FROM "jdk.SafepointStateSynchronization"
)
SELECT min(began) AS "Start Time", max(ended) - min(began) AS "Duration",
       max(synchronizing) AS "State Synchronization", max(critical) AS "JNI Critical Threads",
       max(threads) AS "Total Threads"
FROM parts
GROUP BY jvm_id, safepointId
ORDER BY jvm_id, safepointId;
