-- title: Who calls each method, the most called first
-- top: 40
-- fraction: Share
-- remedy: Run Jikes RVM with -X:aos:final_report_level=2 and open its aosadvice.dc.
-- A .dc file is preferred to a printed graph, which is an earlier state of the same one.
SELECT callee AS "Method", caller AS "Caller", total(weight) AS "Calls Sampled",
       total(weight) / sum(total(weight)) OVER (PARTITION BY callee) AS "Share"
FROM call_edges
WHERE source = (SELECT max(source) FROM call_edges)
GROUP BY callee, caller
ORDER BY sum(total(weight)) OVER (PARTITION BY callee) DESC, callee, "Calls Sampled" DESC, caller;
