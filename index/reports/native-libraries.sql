-- title: The native libraries that were mapped
SELECT name AS "Name", baseAddress AS "Base Address", topAddress AS "Top Address"
FROM "jdk.NativeLibrary"
GROUP BY jvm_id, name HAVING ts = max(ts)
ORDER BY name;
