-- title: Native libraries that could not be loaded or unloaded
WITH attempts AS (
    SELECT ts, 'Native Library Load' AS operation, name, errorMessage, success
    FROM "jdk.NativeLibraryLoad"
    UNION ALL
    SELECT ts, 'Native Library Unload', name, errorMessage, success FROM "jdk.NativeLibraryUnload"
)
SELECT operation AS "Operation", name AS "Library", errorMessage AS "Error Message"
FROM attempts
WHERE NOT success
ORDER BY ts;
