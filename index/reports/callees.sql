-- title: What each method calls, the busiest caller first
-- top: 40
-- fraction: Share
-- remedy: Run Jikes RVM with -X:aos:final_report_level=2 and open its aosadvice.dc.
-- A .dc file is preferred to a printed graph, which is an earlier state of the same one.
SELECT caller AS "Method", callee AS "Callee", total(weight) AS "Calls Sampled",
       total(weight) / sum(total(weight)) OVER (PARTITION BY caller) AS "Share"
FROM call_edges
WHERE source = (SELECT max(source) FROM call_edges)
GROUP BY caller, callee
ORDER BY sum(total(weight)) OVER (PARTITION BY caller) DESC, caller, "Calls Sampled" DESC, callee;
