-- title: Jikes RVM: the options that the controller weighed, the greatest expected saving first
-- top: 25
-- nanoseconds: As It Is, Compiling, In All, Saving
-- remedy: Run Jikes RVM with -X:aos:logging_level=3 and open its AOSLog.txt.
-- Each option follows the line that gives the cost of leaving its method alone.
WITH costs AS (
    SELECT event_id, jvm_id, ts, method, level, NULL AS compiling, futureTime AS future,
           1 AS is_idle
    FROM "aos.CurrentCost"
    UNION ALL
    SELECT event_id, jvm_id, ts, method, level, compileTime, futureTime, 0 FROM "aos.CompileCost"),
numbered AS (
    SELECT *, sum(is_idle) OVER (PARTITION BY jvm_id, method ORDER BY event_id) AS decision
    FROM costs),
compared AS (
    SELECT *, max(iif(is_idle, future, NULL)) OVER same AS idle_future,
           max(iif(is_idle, level, NULL)) OVER same AS idle_level
    FROM numbered
    WINDOW same AS (PARTITION BY jvm_id, method, decision))
SELECT ts AS "Time", method AS "Method", idle_level AS "From", level AS "To",
       idle_future AS "As It Is", compiling AS "Compiling", future AS "In All",
       idle_future - future AS "Saving"
FROM compared
WHERE NOT is_idle
ORDER BY "Saving" DESC, event_id;
