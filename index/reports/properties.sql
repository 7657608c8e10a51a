-- title: What the traces say of themselves
-- remedy: A TuningFork feed has properties; for a recording, see system-properties.
-- secret: Value named by Key
SELECT trace_id AS "Trace", key AS "Key", value AS "Value"
FROM properties;
