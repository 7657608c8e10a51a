-- title: How many events there are, over what time, and why they were dumped
-- layout: form
-- timestamp: First Recorded Event, Last Recorded Event
-- nanoseconds: Length of Recorded Events
SELECT count(*) AS "Event Count", min(ts) AS "First Recorded Event",
       max(ts) AS "Last Recorded Event", max(ts) - min(ts) AS "Length of Recorded Events",
       (SELECT latest(reason, ts) FROM "jdk.Shutdown") AS "Dump Reason"
FROM events
HAVING count(*) > 0;
