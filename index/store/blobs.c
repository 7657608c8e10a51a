#include "index/store/blobs.h"

enum {
    BUDGET_BYTES = 120 << 20
};

struct entry {
    const struct store *store;
    uint32_t id;
    GBytes *bytes;
    GList link;
};

static GMutex lock;
static GHashTable *entries;
static GQueue recency = G_QUEUE_INIT; /* most recent first */
static size_t held_bytes, lent_bytes;

static unsigned hash_entry(gconstpointer key)
{
    const struct entry *entry = key;
    return g_direct_hash(entry->store) + entry->id;
}

static gboolean equal_entries(gconstpointer left, gconstpointer right)
{
    const struct entry *one = left;
    const struct entry *other = right;
    return one->store == other->store && one->id == other->id;
}

static void drop(struct entry *entry)
{
    held_bytes -= g_bytes_get_size(entry->bytes);
    g_queue_unlink(&recency, &entry->link);
    g_hash_table_remove(entries, entry);
    g_bytes_unref(entry->bytes);
    g_free(entry);
}

static GBytes *find(const struct entry *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!entries)
        entries = g_hash_table_new(hash_entry, equal_entries);
    struct entry *entry = g_hash_table_lookup(entries, key);
    if (!entry)
        return NULL;
    g_queue_unlink(&recency, &entry->link);
    g_queue_push_head_link(&recency, &entry->link);
    return g_bytes_ref(entry->bytes);
}

static void make_room(void)
{
    while (held_bytes + lent_bytes > BUDGET_BYTES && recency.tail)
        drop(recency.tail->data);
}

void blobs_lend(size_t bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    lent_bytes = bytes;
    make_room();
}

static void keep(const struct entry *key, GBytes *bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (g_hash_table_contains(entries, key))
        return;
    held_bytes += g_bytes_get_size(bytes);
    make_room();
    struct entry *entry = g_memdup2(key, sizeof *key);
    entry->bytes = g_bytes_ref(bytes);
    entry->link.data = entry;
    g_queue_push_head_link(&recency, &entry->link);
    g_hash_table_add(entries, entry);
}

GBytes *blobs_get(struct store *store, uint32_t id)
{
    const struct entry key = {.store = store, .id = id};
    GBytes *bytes = find(&key);
    if (!bytes && (bytes = store_read_blob(store, id)))
        keep(&key, bytes);
    return bytes;
}

void blobs_drop(struct store *store, uint32_t first, uint32_t last)
{
    store_drop_blobs(store, first, last);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (struct entry key = {.store = store, .id = first}; entries && key.id <= last; key.id++) {
        struct entry *entry = g_hash_table_lookup(entries, &key);
        if (entry)
            drop(entry);
    }
}

void blobs_forget(const struct store *store)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (GList *link = recency.head, *next; link; link = next) {
        struct entry *entry = link->data;
        next = link->next;
        if (entry->store == store)
            drop(entry);
    }
}
