-- title: The live heap against the heap as the collector saw it
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT run AS "Run", clock AS "Clock", live_objects AS "Live Objects", live_bytes AS "Live",
       occupied_bytes AS "Occupied"
FROM live_heap;
