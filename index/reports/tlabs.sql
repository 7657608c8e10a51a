-- title: Allocation in and outside thread-local allocation buffers
-- layout: form
-- bytes: Inside TLAB Minimum Size, Inside TLAB Average Size, Inside TLAB Maximum Size
-- bytes: Outside TLAB Minimum Size, Outside TLAB Average Size, Outside TLAB Maximum Size
-- bytes: Inside TLAB Total Allocation, Outside TLAB Total Allocation
SELECT *
FROM (SELECT count(*) AS "Inside TLAB Count",
             min(tlabSize) AS "Inside TLAB Minimum Size",
             1.0 * sum(tlabSize) / count(*) AS "Inside TLAB Average Size",
             max(tlabSize) AS "Inside TLAB Maximum Size",
             sum(tlabSize) AS "Inside TLAB Total Allocation"
      FROM "jdk.ObjectAllocationInNewTLAB"),
     (SELECT count(*) AS "Outside TLAB Count",
             min(allocationSize) AS "Outside TLAB Minimum Size",
             1.0 * sum(allocationSize) / count(*) AS "Outside TLAB Average Size",
             max(allocationSize) AS "Outside TLAB Maximum Size",
             sum(allocationSize) AS "Outside TLAB Total Allocation"
      FROM "jdk.ObjectAllocationOutsideTLAB")
WHERE "Inside TLAB Count" + "Outside TLAB Count" > 0;
