-- title: Pages that each heap space acquired and released; their difference is not occupancy
-- remedy: Page actions are in the feed of a Jikes RVM that ran with -X:vm:tfTraceFile=NAME.
-- bytes: Acquired
SELECT space AS "Space", max(name) AS "Name", sum(acquired) AS "Pages Acquired",
       sum(released) AS "Pages Released", sum(acquired * page_size) AS "Acquired"
FROM (SELECT trace_id, CAST(substr(key, 7) AS INTEGER) AS space, value AS name, 0 AS acquired,
             0 AS released
      FROM properties
      WHERE key GLOB 'space:*'
      UNION ALL
      SELECT trace_id, "Space", NULL, sum("Num Pages" * ("Acquire/Release" = 0)),
             sum("Num Pages" * ("Acquire/Release" = 1))
      FROM "Page Action"
      GROUP BY trace_id, "Space")
LEFT JOIN (SELECT trace_id, max(CAST(value AS INTEGER)) AS page_size
           FROM properties
           WHERE key = 'feed:page_size'
           GROUP BY trace_id) USING (trace_id)
GROUP BY space
ORDER BY space;
