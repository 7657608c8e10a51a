-- title: Classes that agents redefined or retransformed
-- nanoseconds: Time
SELECT dur AS "Time", non_boot_method(stack_id) AS "Requested By",
       'Redefine Classes' AS "Operation", classCount AS "Classes"
FROM "jdk.RedefineClasses"
UNION ALL
SELECT dur, non_boot_method(stack_id), 'Retransform Classes', classCount
FROM "jdk.RetransformClasses"
ORDER BY "Time" DESC;
