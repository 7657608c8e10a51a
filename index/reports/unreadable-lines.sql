-- title: Lines of a log that look like records but cannot be read
-- remedy: No line of a log was unreadable.
-- secret: Text
SELECT file AS "File", line AS "Line", reason AS "Reason", text AS "Text"
FROM "hotspot.UnreadableLine"
ORDER BY event_id;
