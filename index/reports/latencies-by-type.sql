-- title: Time that threads spent waiting, by the kind of wait
-- nanoseconds: Average, P 99, Longest, Total
WITH waits (name, events, p99, longest, total) AS (
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.JavaMonitorWait"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.JavaMonitorEnter"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.ThreadPark"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.ThreadSleep"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.SocketRead"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.SocketWrite"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.FileRead"
    UNION ALL
    SELECT event_type, count(*), weibull_percentile(dur, 99), max(dur), sum(dur)
    FROM "jdk.FileWrite"
)
SELECT type_label(name) AS "Event Type", events AS "Count", 1.0 * total / events AS "Average",
       p99 AS "P 99", longest AS "Longest", total AS "Total"
FROM waits
WHERE events > 0
ORDER BY total DESC;
