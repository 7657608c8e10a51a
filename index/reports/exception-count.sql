-- title: How many exceptions and errors were created while recording
-- layout: form
SELECT sum(thrown) AS "Exceptions Thrown"
FROM (SELECT max(throwables) - min(throwables) AS thrown
      FROM "jdk.ExceptionStatistics" GROUP BY jvm_id)
HAVING count(*) > 0;
