-- title: How each event type was being recorded
WITH settings AS (
    SELECT jvm_id, settingFor, name, value
    FROM "jdk.ActiveSetting"
    GROUP BY jvm_id, settingFor, name HAVING ts = max(ts)
)
SELECT DISTINCT coalesce(label, settingFor) AS "Event Type",
       max(value) FILTER (WHERE settings.name = 'enabled') AS "Enabled",
       max(value) FILTER (WHERE settings.name = 'threshold') AS "Threshold",
       max(value) FILTER (WHERE settings.name = 'stackTrace') AS "Stack Trace",
       max(value) FILTER (WHERE settings.name = 'period') AS "Period",
       max(value) FILTER (WHERE settings.name = 'cutoff') AS "Cutoff",
       max(value) FILTER (WHERE settings.name = 'throttle') AS "Throttle"
FROM settings LEFT JOIN event_types ON event_types.name = settingFor
GROUP BY jvm_id, settingFor
ORDER BY "Event Type";
