-- title: The three hottest methods in each twentieth of the time that has CPU samples
-- timestamp: From
-- fraction: Percent
-- remedy: It takes CPU samples with times: jdk.ExecutionSample in a recording, or the log that
-- remedy: Jikes RVM writes with -X:aos:logging_level=2.
-- A slice and a stack make one number, which sorts much faster than the two.
WITH span AS MATERIALIZED (
    SELECT min(ts) AS start, (max(ts) - min(ts)) / 20 + 1 AS step FROM cpu_samples),
stacks AS (
    SELECT coalesce(stack_id, 0) * 20 + (ts - start) / step AS cell, sum(weight) AS weight
    FROM span CROSS JOIN cpu_samples
    GROUP BY cell),
methods AS (
    SELECT start + cell % 20 * step AS slice, top_method(cell / 20) AS method, sum(weight) AS weight
    FROM span CROSS JOIN stacks
    WHERE cell IS NOT NULL
    GROUP BY slice, method),
ranked AS (
    SELECT *, weight / total(weight) OVER (PARTITION BY slice) AS share,
           row_number() OVER (PARTITION BY slice ORDER BY weight DESC, method) AS place
    FROM methods)
SELECT slice AS "From", method AS "Method", weight AS "Samples", share AS "Percent"
FROM ranked
WHERE place <= 3
ORDER BY slice, place;
