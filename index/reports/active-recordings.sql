-- title: The recordings that were running
SELECT recordingStart AS "Start", recordingDuration AS "Duration", name AS "Name",
       destination AS "Destination", maxAge AS "Max Age", maxSize AS "Max Size"
FROM "jdk.ActiveRecording"
GROUP BY jvm_id, id HAVING ts = max(ts)
ORDER BY name;
