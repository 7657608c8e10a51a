-- title: The machine's processors
-- layout: form
SELECT cpu AS "Type", sockets AS "Sockets", cores AS "Cores", hwThreads AS "Hardware Threads",
       description AS "Description"
FROM "jdk.CPUInformation"
GROUP BY jvm_id HAVING ts = max(ts);
