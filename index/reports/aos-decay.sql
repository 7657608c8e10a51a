-- title: Jikes RVM: when the weights of call edges were due to decay
-- remedy: Run Jikes RVM with -X:aos:logging_level=2 and open its AOSLog.txt.
SELECT ts AS "Time", clock AS "Controller Clock" FROM "aos.Decay" ORDER BY ts;
