-- title: The three hottest methods in each twentieth of the time that has CPU samples
-- timestamp: From
-- fraction: Percent
-- remedy: It takes CPU samples with times: jdk.ExecutionSample in a recording, or the log that
-- remedy: Jikes RVM writes with -X:aos:logging_level=2.
WITH span AS MATERIALIZED (
    SELECT min(ts) AS start, (max(ts) - min(ts)) / 20 + 1 AS step FROM cpu_samples),
stacks AS (
    SELECT start + (ts - start) / step * step AS slice, stack_id, sum(weight) AS weight
    FROM span, cpu_samples
    WHERE ts IS NOT NULL
    GROUP BY slice, stack_id),
methods AS (
    SELECT slice, top_method(stack_id) AS method, sum(weight) AS weight
    FROM stacks
    GROUP BY slice, method),
ranked AS (
    SELECT *, weight / total(weight) OVER (PARTITION BY slice) AS share,
           row_number() OVER (PARTITION BY slice ORDER BY weight DESC, method) AS place
    FROM methods)
SELECT slice AS "From", method AS "Method", weight AS "Samples", share AS "Percent"
FROM ranked
WHERE place <= 3
ORDER BY slice, place;
