-- title: Jikes RVM: the methods with the most samples, with their compiled versions together
-- top: 25
-- fraction: Percent
-- remedy: Run Jikes RVM with -X:aos:gather_profile_data=true and open its standard output,
-- remedy: or with -X:aos:logging_level=2 and open its AOSLog.txt.
-- The table printed at exit is preferred, because the log loses sight of top-level code.
WITH counted AS (
    SELECT method, total AS samples, 'exit table' AS source FROM "aos.MethodSamples"
    UNION ALL
    SELECT method, samples, 'log' FROM "aos.Hotness"
    WHERE NOT EXISTS (SELECT 1 FROM "aos.MethodSamples"))
SELECT method AS "Method", sum(samples) AS "Samples",
       total(samples) / sum(total(samples)) OVER () AS "Percent", source AS "Source"
FROM counted
GROUP BY method
ORDER BY "Samples" DESC, method;
