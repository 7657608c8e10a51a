-- title: Objects whose recorded death is earlier than the stores allow
-- remedy: In a GCTrace, that means that Merlin's invariant holds.
SELECT id AS "Object", type AS "Type", died AS "Died", reachable_until AS "Reachable Until",
       too_early_by AS "Too Early By", holder_id AS "Held By", holder_type AS "Holder's Type"
FROM early_deaths
ORDER BY too_early_by DESC, id;
