-- title: Time in each phase of the GC's pauses; deeper levels lie inside the others
-- nanoseconds: Average, P95, Longest, Total
WITH phases AS (
    SELECT event_type, name, ts, dur FROM "jdk.GCPhasePause"
    UNION ALL SELECT event_type, name, ts, dur FROM "jdk.GCPhasePauseLevel1"
    UNION ALL SELECT event_type, name, ts, dur FROM "jdk.GCPhasePauseLevel2"
    UNION ALL SELECT event_type, name, ts, dur FROM "jdk.GCPhasePauseLevel3"
    UNION ALL SELECT event_type, name, ts, dur FROM "jdk.GCPhasePauseLevel4"
)
SELECT type_label(latest(event_type, ts + dur)) AS "Type", name AS "Name",
       avg(dur) AS "Average", weibull_percentile(dur, 95) AS "P95", max(dur) AS "Longest",
       count(*) AS "Count", sum(dur) AS "Total"
FROM phases
GROUP BY name
ORDER BY "Type", "Total" DESC;
