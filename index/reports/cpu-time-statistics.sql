-- title: How well the CPU-time sampler worked
-- layout: form
-- remedy: The CPU-time sampler needs JDK 25 or later, on Linux.
SELECT sum(NOT failed) AS "Successful Samples", sum(failed) AS "Failed Samples",
       sum(biased) AS "Biased Samples", count(*) AS "Total Samples",
       (SELECT coalesce(sum(lostSamples), 0) FROM "jdk.CPUTimeSamplesLost") AS "Lost Samples"
FROM "jdk.CPUTimeSample"
HAVING count(*) > 0;
