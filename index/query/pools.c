#include "index/query/pools.h"

#include "index/query/memo.h"

#include <inttypes.h>

const char *pool_name(const struct feedlet *feedlet)
{
    return feedlet->pool || !*feedlet->name ? feedlet->pool : feedlet->name;
}

static GBytes *find_founders(const struct snapshot *snapshot)
{
    size_t count = (size_t)snapshot->feedlet_count + 1;
    uint32_t *founders = g_new0(uint32_t, count);
    g_autoptr(GHashTable) by_pool = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *previous_pool = NULL;
    for (uint32_t id = 1, previous_jvm = 0; id < count; id++) {
        const char *pool = pool_name(snapshot_feedlet(snapshot, id));
        uint32_t jvm = snapshot_feedlet_jvm(snapshot, id);
        if (!pool) {
            founders[id] = id;
        } else if (jvm == previous_jvm &&
                   (pool == previous_pool || g_strcmp0(pool, previous_pool) == 0)) {
            founders[id] = founders[id - 1];
        } else {
            char *key = g_strdup_printf("%" PRIu32 " %s", jvm, pool);
            founders[id] = GPOINTER_TO_UINT(g_hash_table_lookup(by_pool, key)) ?: id;
            g_hash_table_insert(by_pool, key, GUINT_TO_POINTER(founders[id]));
        }
        previous_pool = pool;
        previous_jvm = jvm;
    }
    return g_bytes_new_take(founders, count * sizeof *founders);
}

GBytes *pool_founders(const struct snapshot *snapshot)
{
    const struct memo_key key = {.snapshot = snapshot->serial, .kind = MEMO_FOUNDERS};
    return memo_claim(key) ?: memo_keep(key, find_founders(snapshot));
}
