-- title: Class loaders and how many classes each holds
SELECT coalesce(classLoader, 'bootstrap') AS "Class Loader",
       coalesce(hiddenClassCount, unsafeAnonymousClassCount, anonymousClassCount)
           AS "Hidden Classes",
       classCount AS "Classes"
FROM "jdk.ClassLoaderStatistics"
GROUP BY jvm_id, classLoader, iif(classLoader IS NULL, 0, classLoaderData) HAVING ts = max(ts)
ORDER BY "Classes" DESC, "Class Loader";
