-- title: Minimum mutator utilisation: the least that the application ran in any window of time
-- remedy: It takes pauses with time stamps, such as those from -Xlog:safepoint.
SELECT jvm_id AS "JVM", window_length AS "Window", utilization AS "Utilization",
       stopped AS "Stopped", end_ts AS "Worst Window Ends"
FROM mutator_utilization;
