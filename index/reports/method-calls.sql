-- title: Traced methods and their callers
-- remedy: On JDK 25 or later, choose the methods with jdk.MethodTrace#filter=CLASS::METHOD.
SELECT method AS "Traced Method", top_method(stack_id) AS "Caller", sum(calls) AS "Invocations"
FROM (SELECT method, stack_id, count(*) AS calls FROM "jdk.MethodTrace" GROUP BY 1, 2)
GROUP BY 1, 2
ORDER BY "Invocations" DESC, 1, 2;
