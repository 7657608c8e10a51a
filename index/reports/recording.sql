-- title: How many events there are, over what time, and why they were dumped
-- layout: form
-- timestamp: First Recorded Event, Last Recorded Event
-- nanoseconds: Length of Recorded Events
-- First and last go by when events end, which is when they are written.
SELECT events AS "Event Count", first AS "First Recorded Event", last AS "Last Recorded Event",
       last - first AS "Length of Recorded Events",
       (SELECT latest(reason, ts) FROM "jdk.Shutdown") AS "Dump Reason"
FROM (SELECT count(*) AS events, earliest(ts, ts + coalesce(dur, 0)) AS first,
             latest(ts, ts + coalesce(dur, 0)) AS last
      FROM events)
WHERE events > 0;
