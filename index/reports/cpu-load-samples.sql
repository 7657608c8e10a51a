-- title: CPU load over time
SELECT ts AS "Time", jvmUser AS "JVM User", jvmSystem AS "JVM System",
       machineTotal AS "Machine Total"
FROM "jdk.CPULoad"
ORDER BY ts;
