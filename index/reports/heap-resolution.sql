-- title: What a GCTrace holds, how fine its lifetimes are, and what it lacks
-- layout: form
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT run AS "Run", word_bytes AS "Word", objects AS "Objects", allocated_bytes AS "Allocated",
       boot_objects AS "Boot Objects", boot_bytes AS "Boot Image", exact_points AS "Exact Points",
       resolution AS "Resolution", collections AS "Collections", stores AS "Stores",
       null_stores AS "Null Stores", old_to_young_stores AS "Old-to-Young Stores",
       unknown_fates AS "Objects Without a Death", unknown_deaths AS "Deaths of Unknown Objects",
       unknown_stores AS "Stores with Unknown Objects", id_gaps AS "Gaps in Ids",
       (SELECT count(*) FROM "gctrace.ProgramText" AS line
        WHERE line.trace_id = heap_totals.trace_id) AS "Lines of Program Text",
       CASE WHEN exact_points = 0 THEN 'No lifetimes: record with -X:gc:traceRate=4096.'
            ELSE 'From Jikes RVM 3.1.2 on, every lifetime is only a lower bound.' END AS "Note"
FROM heap_totals;
