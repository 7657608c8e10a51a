-- title: Calls and durations of the timed methods
-- remedy: On JDK 25 or later, choose the methods with jdk.MethodTiming#filter=CLASS::METHOD.
SELECT method AS "Timed Method", invocations AS "Invocations", minimum AS "Minimum Time",
       average AS "Average Time", maximum AS "Maximum Time"
FROM "jdk.MethodTiming"
GROUP BY jvm_id, method HAVING ts = max(ts)
ORDER BY average DESC, method;
