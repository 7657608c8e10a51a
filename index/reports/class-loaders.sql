-- title: Class loaders and how many classes each holds
SELECT classLoader AS "Class Loader",
       coalesce(hiddenClassCount, unsafeAnonymousClassCount, anonymousClassCount)
           AS "Hidden Classes",
       classCount AS "Classes"
FROM "jdk.ClassLoaderStatistics"
GROUP BY jvm_id, classLoaderData, classLoader HAVING ts = max(ts)
ORDER BY "Classes" DESC, "Class Loader";
