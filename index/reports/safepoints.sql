-- title: Every safepoint, from its start to the release of the threads
-- nanoseconds: Duration
SELECT begun.ts AS "Start Time", ended.ts + ended.dur - begun.ts AS "Duration",
       synchronized.dur AS "State Synchronization",
       jniCriticalThreadCount AS "JNI Critical Threads", totalThreadCount AS "Total Threads"
FROM "jdk.SafepointBegin" AS begun
LEFT JOIN "jdk.SafepointEnd" AS ended USING (jvm_id, safepointId)
LEFT JOIN "jdk.SafepointStateSynchronization" AS synchronized USING (jvm_id, safepointId)
ORDER BY begun.ts;
