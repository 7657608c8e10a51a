-- title: The least, average and greatest CPU load
-- layout: form
-- fraction: JVM User (Minimum), JVM User (Average), JVM User (Maximum)
-- fraction: JVM System (Minimum), JVM System (Average), JVM System (Maximum)
-- fraction: Machine Total (Minimum), Machine Total (Average), Machine Total (Maximum)
SELECT min(jvmUser) AS "JVM User (Minimum)", avg(jvmUser) AS "JVM User (Average)",
       max(jvmUser) AS "JVM User (Maximum)", min(jvmSystem) AS "JVM System (Minimum)",
       avg(jvmSystem) AS "JVM System (Average)", max(jvmSystem) AS "JVM System (Maximum)",
       min(machineTotal) AS "Machine Total (Minimum)",
       avg(machineTotal) AS "Machine Total (Average)",
       max(machineTotal) AS "Machine Total (Maximum)"
FROM "jdk.CPULoad"
HAVING count(*) > 0;
