-- title: Calls of JDK methods that are going to be removed
WITH calls AS (
    SELECT DISTINCT method,
           (SELECT class FROM frames WHERE stack_id = call.stack_id AND depth = 0) AS class
    FROM "jdk.DeprecatedInvocation" AS call
    WHERE forRemoval
    ORDER BY method, class
)
SELECT method AS "Deprecated Method", group_concat(class, char(10)) AS "Called from Class"
FROM calls
GROUP BY method
ORDER BY method;
