#include "index/query/memo.h"

#include "index/store/blobs.h"

#include <xxhash.h>

enum {
    BYTES_PER_ENTRY = 160,
    /* Beyond this, only results for the latest snapshot and filter are worth their room. */
    STALE_BUDGET_BYTES = 24 << 20
};

struct entry {
    struct memo_key key;
    GBytes *result; /* NULL while it is claimed, and then the entry is not in `recency` */
    GList link;
    uint64_t era; /* `keeps` when it last went to the front */
};

static GMutex lock;
static GCond was_kept;
static GHashTable *entries;
static GQueue recency = G_QUEUE_INIT; /* most recent first */
static size_t held_bytes;
static uint32_t latest_filter;
static uint64_t keeps;

static unsigned hash_key(gconstpointer key)
{
    return (unsigned)XXH3_64bits(key, sizeof(struct memo_key));
}

static gboolean equal_keys(gconstpointer one, gconstpointer other)
{
    return memcmp(one, other, sizeof(struct memo_key)) == 0;
}

GBytes *memo_claim(struct memo_key key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!entries)
        entries = g_hash_table_new_full(hash_key, equal_keys, g_free, NULL);
    struct entry *entry;
    while ((entry = g_hash_table_lookup(entries, &key)) && !entry->result)
        g_cond_wait(&was_kept, &lock);
    if (!entry) {
        g_hash_table_add(entries, g_memdup2(&(struct entry){.key = key}, sizeof *entry));
        return NULL;
    }
    /* Only keeping drops entries, so the order among those used since then matters little. */
    if (entry->era != keeps) {
        entry->era = keeps;
        g_queue_unlink(&recency, &entry->link);
        g_queue_push_head_link(&recency, &entry->link);
    }
    return g_bytes_ref(entry->result);
}

static void drop_oldest(void)
{
    struct entry *entry = g_queue_pop_tail_link(&recency)->data;
    held_bytes -= g_bytes_get_size(entry->result) + BYTES_PER_ENTRY;
    g_bytes_unref(entry->result);
    g_hash_table_remove(entries, entry);
}

static bool is_over_budget(uint32_t snapshot)
{
    const struct entry *oldest = g_queue_peek_tail(&recency);
    if (!oldest)
        return false;
    bool is_stale = oldest->key.snapshot != snapshot || oldest->key.filter != latest_filter;
    return held_bytes > (is_stale ? STALE_BUDGET_BYTES : MEMO_BUDGET_BYTES);
}

GBytes *memo_keep(struct memo_key key, GBytes *result)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    held_bytes += g_bytes_get_size(result) + BYTES_PER_ENTRY;
    latest_filter = key.filter ?: latest_filter;
    while (is_over_budget(key.snapshot))
        drop_oldest();
    blobs_lend(held_bytes);
    struct entry *entry = g_hash_table_lookup(entries, &key);
    entry->result = g_bytes_ref(result);
    entry->era = ++keeps;
    entry->link.data = entry;
    g_queue_push_head_link(&recency, &entry->link);
    g_cond_broadcast(&was_kept);
    return result;
}
