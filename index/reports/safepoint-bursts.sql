-- title: Runs of pauses so close together that they are felt as one
-- top: 25
-- remedy: A burst is three or more pauses with less than 1 ms between them.
SELECT jvm_id AS "JVM", ts AS "Start", dur AS "Duration", count AS "Pauses", total AS "Stopped",
       name AS "Longest Operation"
FROM pause_bursts;
