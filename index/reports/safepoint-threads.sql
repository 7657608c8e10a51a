-- title: What each thread was last seen doing before the longest pause
-- top: 25
-- remedy: It needs a recording of the same run: -XX:StartFlightRecording=settings=profile
SELECT jvm_id AS "JVM", pause_ts AS "Pause", thread_name AS "Thread", is_late AS "Late",
       state AS "State", age AS "Seen Before", event_type AS "Event",
       coalesce(application_frame, frame) AS "At"
FROM pause_threads
WHERE pause_rank = 1;
