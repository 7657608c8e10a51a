-- title: Lines of a log that look like records but cannot be read
-- remedy: No line of a log was unreadable.
-- secret: Text
SELECT file AS "File", line AS "Line", reason AS "Reason", text AS "Text"
FROM (SELECT event_id, file, line, reason, text FROM "hotspot.UnreadableLine"
      UNION ALL
      SELECT event_id, file, line, 'it is cut short or has other text in it', text
      FROM "aos.UnreadableLine")
ORDER BY event_id;
