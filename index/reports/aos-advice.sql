-- title: Jikes RVM: the compiler and level that each method ended with
-- top: 40
-- remedy: Run Jikes RVM with -X:aos:enable_advice_generation=true and open its aosadvice.ca.
WITH advice AS (
    SELECT method, compiler, level, count(*) OVER same AS times,
           event_id = max(event_id) OVER same AS is_final
    FROM "aos.Advice"
    WINDOW same AS (PARTITION BY jvm_id, method, "method.descriptor"))
SELECT method AS "Method", compiler AS "Compiler", level AS "Level", times AS "Compilations"
FROM advice
WHERE is_final
ORDER BY level DESC, method;
