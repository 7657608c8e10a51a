-- title: Time in each phase of JIT compilation
-- nanoseconds: Average, P95, Longest, Total
SELECT phaseLevel AS "Level", phase AS "Phase",
       avg(dur) AS "Average", weibull_percentile(dur, 95) AS "P95", max(dur) AS "Longest",
       count(*) AS "Count", sum(dur) AS "Total"
FROM "jdk.CompilerPhase"
GROUP BY phase
ORDER BY "Level", "Total" DESC;
