-- title: Each timer's intervals, and the starts and stops that have no partner
-- remedy: Intervals come from the timers of a TuningFork feed.
-- nanoseconds: Total, Shortest, Average, Longest
SELECT name AS "Name", sum(pairs) AS "Pairs", sum(total) AS "Total", min(shortest) AS "Shortest",
       sum(total) / sum(pairs) AS "Average", max(longest) AS "Longest",
       sum(doubtful) AS "Doubtful", sum(unmatched) AS "Unmatched", sum(unfinished) AS "Unfinished"
FROM (SELECT name, count(*) AS pairs, sum(dur) AS total, min(dur) AS shortest, max(dur) AS longest,
             sum(is_doubtful) AS doubtful, 0 AS unmatched, 0 AS unfinished
      FROM intervals
      GROUP BY name
      UNION ALL
      SELECT name, 0, NULL, NULL, NULL, 0, sum(status = 'unmatched'), sum(status = 'unfinished')
      FROM "tuningfork.Unpaired"
      GROUP BY name)
GROUP BY name
ORDER BY "Total" DESC;
