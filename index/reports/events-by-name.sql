-- title: The number of events of each type, in order of name
SELECT type_label(name) AS "Event Type", count AS "Count"
FROM event_types
WHERE count > 0
ORDER BY "Event Type";
