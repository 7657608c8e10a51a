-- title: How the JIT compilers were set up
-- layout: form
SELECT threadCount AS "Thread Count",
       dynamicCompilerThreadCount AS "Uses Dynamic Number of Compiler Threads",
       tieredCompilation AS "Tiered Compilation"
FROM "jdk.CompilerConfiguration"
GROUP BY jvm_id HAVING ts = max(ts);
