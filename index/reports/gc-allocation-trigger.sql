-- title: The application's methods whose allocations set off a collection
-- bytes: Total Requested
SELECT non_boot_method(stack_id) AS "Trigger Method (Non-JDK)", count(*) AS "Count",
       sum(size) AS "Total Requested"
FROM "jdk.AllocationRequiringGC"
GROUP BY 1
ORDER BY "Total Requested" DESC;
