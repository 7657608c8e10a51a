-- title: The number of events of each type, most frequent first
SELECT type_label(name) AS "Event Type", count AS "Count"
FROM event_types
WHERE count > 0
ORDER BY "Count" DESC, "Event Type";
