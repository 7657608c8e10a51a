/* The folder of finished indexes, $XDG_CACHE_HOME/tine. Traces can be read without it. */
#pragma once

#include "index/store/store.h"

/* What an index is filed under, and what shows that it is still true. */
struct cache_key {
    char *path, *name, *fingerprint; /* NULL for a pipe */
    uint64_t trace_bytes;
};

bool cache_key_read(struct cache_key *key, const char *operand, GError **error);
void cache_key_clear(struct cache_key *key);

struct store *cache_open(const struct cache_key *key);

/* Lets all workers read the key's index at once, if it is large enough for that to pay. */
void cache_share(const struct cache_key *key, struct store *store);

void cache_remove(const struct cache_key *key);

struct cache_entry {
    char *path;
    int64_t bytes;
    struct timespec used;
};

/* The finished indexes, as struct cache_entry, the last used first. */
GArray *cache_list(void);

/* The path of its trace, or NULL if that is unknown, and whether the index would be used. */
char *cache_entry_trace(const struct cache_entry *entry, bool *is_current);

/* Removes these indexes, and what dead processes have left. */
bool cache_clear(const GArray *entries, GError **error);

/* An index that is being written. It is locked, so that others can tell it from a dead one. */
struct cache_draft {
    char *path;
    int descriptor;
};

/* False if the cache cannot be written. */
bool cache_draft_begin(struct cache_draft *draft);
void cache_draft_publish(struct cache_draft *draft, const struct cache_key *key);

/* Removes the file unless it was published. */
void cache_draft_clear(struct cache_draft *draft);

typedef struct cache_key CacheKey;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CacheKey, cache_key_clear)
