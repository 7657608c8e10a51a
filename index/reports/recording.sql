-- title: How many events there are, over what time, and why they were dumped
-- layout: form
-- timestamp: First Recorded Event, Last Recorded Event
-- nanoseconds: Length of Recorded Events
-- First and last go by when events end, which is when they are written.
-- Only events that begin before the first one ends, or end after the last one begins, can be those.
WITH bounds AS MATERIALIZED (
    SELECT (SELECT sum(count) FROM event_types) AS events,
           (SELECT earliest(ts, ts + coalesce(dur, 0)) FROM events
            WHERE ts <= (SELECT ts + max(coalesce(dur, 0), 0) FROM events WHERE ts IS NOT NULL
                         ORDER BY ts LIMIT 1)) AS first,
           (SELECT latest(ts, ending)
            FROM (SELECT ts, ts AS ending FROM events
                  WHERE ts >= (SELECT ts + min(coalesce(dur, 0), 0) FROM events
                               ORDER BY ts DESC LIMIT 1) AND dur IS NULL
                  UNION ALL
                  SELECT ts, end_ts FROM events
                  WHERE end_ts >= (SELECT ts + min(coalesce(dur, 0), 0) FROM events
                                   ORDER BY ts DESC LIMIT 1))) AS last)
SELECT events AS "Event Count", first AS "First Recorded Event", last AS "Last Recorded Event",
       last - first AS "Length of Recorded Events",
       (SELECT latest(reason, ts) FROM "jdk.Shutdown") AS "Dump Reason"
FROM bounds
WHERE events > 0;
