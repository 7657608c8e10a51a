-- title: Compilations, their time and their wait in the queue, by level
-- nanoseconds: Total, Longest, Median Wait, Longest Wait
-- remedy: It takes jdk.Compilation in a recording, or the log that Jikes RVM writes with
-- remedy: -X:aos:logging_level=2.
SELECT level AS "Level", count(*) AS "Count", sum(NOT succeeded) AS "Failed", sum(dur) AS "Total",
       max(dur) AS "Longest", percentile(queue_wait, 50) AS "Median Wait",
       max(queue_wait) AS "Longest Wait"
FROM compilations
GROUP BY level
ORDER BY level;
