-- title: The share of objects and of bytes that reach each age
-- remedy: It takes a trace from Jikes RVM's GCTrace collector, run with -X:gc:traceRate=4096.
SELECT run AS "Run", age AS "Age", objects AS "Objects", object_share AS "Of Objects",
       bytes AS "Bytes", byte_share AS "Of Bytes", lower_bounds AS "Lower Bounds",
       unknown_fates AS "Unknown Fates", is_below_resolution AS "Too Fine"
FROM survival;
