-- title: The latest value of every JVM flag
-- secret: Value named by Name
WITH flags AS (
    SELECT jvm_id, ts, name, iif(value, 'true', 'false') AS value FROM "jdk.BooleanFlag"
    UNION ALL
    SELECT jvm_id, ts, name, iif(newValue, 'true', 'false') FROM "jdk.BooleanFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, value FROM "jdk.DoubleFlag"
    UNION ALL
    SELECT jvm_id, ts, name, newValue FROM "jdk.DoubleFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, value FROM "jdk.IntFlag"
    UNION ALL
    SELECT jvm_id, ts, name, newValue FROM "jdk.IntFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, value FROM "jdk.LongFlag"
    UNION ALL
    SELECT jvm_id, ts, name, newValue FROM "jdk.LongFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, value FROM "jdk.StringFlag"
    UNION ALL
    SELECT jvm_id, ts, name, newValue FROM "jdk.StringFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, value FROM "jdk.UnsignedIntFlag"
    UNION ALL
    SELECT jvm_id, ts, name, newValue FROM "jdk.UnsignedIntFlagChanged"
    UNION ALL
    SELECT jvm_id, ts, name, iif(value < 0, printf('%u', value), value)
    FROM "jdk.UnsignedLongFlag"
    UNION ALL
    SELECT jvm_id, ts, name, iif(newValue < 0, printf('%u', newValue), newValue)
    FROM "jdk.UnsignedLongFlagChanged"
)
SELECT DISTINCT name AS "Name", value AS "Value"
FROM flags
GROUP BY jvm_id, name HAVING ts = max(ts)
ORDER BY name;
