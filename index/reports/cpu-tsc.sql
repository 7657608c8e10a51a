-- title: The clock that timed the events
-- layout: form
SELECT fastTimeAutoEnabled AS "Trusted Platform", fastTimeEnabled AS "Fast Time",
       fastTimeFrequency AS "Fast Time Frequency", osFrequency AS "OS Frequency"
FROM "jdk.CPUTimeStampCounter"
GROUP BY jvm_id HAVING ts = max(ts);
