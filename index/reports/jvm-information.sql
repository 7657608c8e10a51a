-- title: The JVM's version and command line
-- layout: form
-- secret: VM Arguments, Program Arguments
SELECT pid AS "PID", jvmStartTime AS "VM Start", jvmName AS "Name", jvmVersion AS "Version",
       jvmArguments AS "VM Arguments", javaArguments AS "Program Arguments"
FROM "jdk.JVMInformation"
GROUP BY jvm_id HAVING ts = max(ts);
