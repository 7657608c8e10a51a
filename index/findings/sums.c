#include "index/findings/sums.h"

enum {
    MOST_KEYS = 1 << 17
};

struct sums *sums_new(void)
{
    struct sums *sums = g_new0(struct sums, 1);
    sums->entries = g_ptr_array_new_with_free_func(g_free);
    sums->appeared = g_ptr_array_new();
    return sums;
}

void sums_free(struct sums *sums)
{
    id_table_clear(&sums->number_by_key);
    g_ptr_array_unref(sums->appeared);
    g_ptr_array_unref(sums->entries);
    g_free(sums);
}

/* A key does not fit the table, so those that collide take the following tags. */
static inline struct sums_entry *find_entry(const struct sums *sums, struct sums_key key,
                                            uint32_t *tag)
{
    for (*tag = (uint32_t)(key.second ^ key.second >> 32);; ++*tag) {
        uint32_t number = id_table_get(&sums->number_by_key, key.first, *tag);
        struct sums_entry *entry = number ? sums->appeared->pdata[number - 1] : NULL;
        if (!entry || entry->key.second == key.second)
            return entry;
    }
}

struct sums_entry *sums_enter(struct sums *sums, struct sums_key key)
{
    uint32_t tag;
    struct sums_entry *entry = find_entry(sums, key, &tag);
    if (entry || sums->entries->len == MOST_KEYS)
        return entry;
    entry = g_new0(struct sums_entry, 1);
    entry->key = key;
    g_ptr_array_add(sums->entries, entry);
    g_ptr_array_add(sums->appeared, entry);
    id_table_set(&sums->number_by_key, key.first, tag, sums->appeared->len);
    return entry;
}

const struct sums_entry *sums_find(const struct sums *sums, struct sums_key key)
{
    uint32_t tag;
    return find_entry(sums, key, &tag);
}

const struct sums_entry *sums_greatest(const struct sums *sums)
{
    const struct sums_entry *greatest = NULL;
    for (unsigned i = 0; i < sums->entries->len; i++) {
        const struct sums_entry *entry = sums->entries->pdata[i];
        if (!greatest || entry->sum > greatest->sum)
            greatest = entry;
    }
    return greatest;
}

static int compare_greatest_first(gconstpointer left, gconstpointer right)
{
    int64_t one = (*(const struct sums_entry *const *)left)->sum;
    int64_t other = (*(const struct sums_entry *const *)right)->sum;
    return (one < other) - (one > other);
}

void sums_sort(struct sums *sums)
{
    g_ptr_array_sort(sums->entries, compare_greatest_first);
}
