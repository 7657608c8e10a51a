-- title: What the JIT compilers have done since the JVM started
-- layout: form
-- bytes: Compilation Resulting Size, Compilation Resulting Code Size
SELECT compileCount AS "Compiled Methods", peakTimeSpent AS "Peak Time",
       totalTimeSpent AS "Total Time", bailoutCount AS "Bailouts",
       osrCompileCount AS "OSR Compilations", standardCompileCount AS "Standard Compilations",
       osrBytesCompiled AS "OSR Bytes Compiled", standardBytesCompiled AS "Standard Bytes Compiled",
       coalesce(nmethodsSize, nmetodsSize) AS "Compilation Resulting Size",
       coalesce(nmethodCodeSize, nmetodCodeSize) AS "Compilation Resulting Code Size"
FROM "jdk.CompilerStatistics"
GROUP BY jvm_id HAVING ts = max(ts);
