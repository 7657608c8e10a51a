-- title: How each event type was being recorded
WITH settings AS (
    SELECT jvm_id, settingFor, name, value
    FROM "jdk.ActiveSetting"
    GROUP BY jvm_id, settingFor, name HAVING ts = max(ts)
)
SELECT DISTINCT type_label(settingFor) AS "Event Type",
       max(value) FILTER (WHERE name = 'enabled') AS "Enabled",
       max(value) FILTER (WHERE name = 'threshold') AS "Threshold",
       max(value) FILTER (WHERE name = 'stackTrace') AS "Stack Trace",
       max(value) FILTER (WHERE name = 'period') AS "Period",
       max(value) FILTER (WHERE name = 'cutoff') AS "Cutoff",
       max(value) FILTER (WHERE name = 'throttle') AS "Throttle"
FROM settings
GROUP BY jvm_id, settingFor
ORDER BY "Event Type";
