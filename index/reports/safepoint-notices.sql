-- title: What to know before trusting the figures of pauses, such as a JVM that was left stuck
SELECT jvm_id AS "JVM", kind AS "Kind", notice AS "Notice"
FROM pause_notices;
