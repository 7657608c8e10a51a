-- title: Exceptions and errors by class and method, each counted once
-- top: 25
-- An Error is recorded as an error, and also as an exception by the constructors of both Throwable
-- and Error. Each of those kinds of event is a count of the same throws, so the greatest is taken.
WITH events_by_stack AS (
    SELECT event_type, thrownClass, stack_id, count(*) AS events
    FROM "jdk.JavaExceptionThrow" GROUP BY thrownClass, stack_id
    UNION ALL
    SELECT event_type, thrownClass, stack_id, count(*)
    FROM "jdk.JavaErrorThrow" GROUP BY thrownClass, stack_id
), events_by_kind AS (
    SELECT thrownClass, constructing_method(stack_id) AS method, sum(events) AS events
    FROM events_by_stack
    GROUP BY thrownClass, method, event_type,
             top_method(stack_id) LIKE 'java.lang.Error.%'
             OR top_method(stack_id) LIKE '%ThrowableTracer.traceError(%'
)
SELECT thrownClass AS "Class", method AS "Method", max(events) AS "Count"
FROM events_by_kind
GROUP BY thrownClass, method
ORDER BY "Count" DESC, "Class", "Method";
