-- title: Methods whose compiled code was thrown away, each with its latest place
SELECT method AS "Method", lineNumber AS "Line Number", bci AS "Bytecode Index", count(*) AS "Count"
FROM "jdk.Deoptimization"
GROUP BY method HAVING ts = max(ts)
ORDER BY "Count" DESC, method;
