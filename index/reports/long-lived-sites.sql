-- title: Sites whose objects live for over a tenth of the run
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT name AS "Site", objects AS "Objects", bytes AS "Bytes",
       long_lived_bytes AS "Long-Lived", longest AS "Longest", lower_bounds AS "Lower Bounds",
       unknown_fates AS "Unknown Fates"
FROM lifetimes
WHERE grouped_by = 'site' AND long_lived_objects > 0
ORDER BY long_lived_bytes DESC, name;
