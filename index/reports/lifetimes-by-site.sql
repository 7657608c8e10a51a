-- title: Objects and their lifetimes, by allocation site
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT name AS "Site", objects AS "Objects", bytes AS "Bytes",
       long_lived_bytes AS "Long-Lived", longest AS "Longest", lower_bounds AS "Lower Bounds",
       unknown_fates AS "Unknown Fates"
FROM lifetimes
WHERE grouped_by = 'site'
ORDER BY bytes DESC, name;
