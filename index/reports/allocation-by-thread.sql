-- title: Each thread's share of the bytes allocated
-- top: 25
-- fraction: Allocation Pressure
SELECT thread_name AS "Thread", total(bytes) / sum(total(bytes)) OVER () AS "Allocation Pressure"
FROM (SELECT feedlet_id, thread_name, sum(weight) AS bytes FROM alloc_samples GROUP BY 1, 2)
GROUP BY feedlet_id
ORDER BY "Allocation Pressure" DESC, "Thread";
