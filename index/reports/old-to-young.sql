-- title: Stores of younger objects into older ones
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT CASE WHEN is_from_boot THEN '(boot image)' ELSE source_type END AS "Older",
       target_type AS "Younger", stores AS "Stores", widest AS "Widest Age Gap"
FROM old_to_young;
