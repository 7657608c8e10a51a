#include "index/findings/sums.h"

enum {
    MOST_KEYS = 1 << 17
};

static guint hash_key(gconstpointer pointer)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    const struct sums_key *key = pointer;
    return (guint)((key->first * golden + key->second) * golden >> 32);
}

static gboolean are_keys_equal(gconstpointer left, gconstpointer right)
{
    return memcmp(left, right, sizeof(struct sums_key)) == 0;
}

struct sums *sums_new(void)
{
    struct sums *sums = g_new0(struct sums, 1);
    sums->entries = g_ptr_array_new_with_free_func(g_free);
    sums->by_key = g_hash_table_new(hash_key, are_keys_equal);
    return sums;
}

void sums_free(struct sums *sums)
{
    g_hash_table_unref(sums->by_key);
    g_ptr_array_unref(sums->entries);
    g_free(sums);
}

void sums_add(struct sums *sums, struct sums_key key, struct sums_item item)
{
    sums->count++;
    sums->sum = saturating_add(sums->sum, item.weight);
    struct sums_entry *entry = g_hash_table_lookup(sums->by_key, &key);
    if (!entry && sums->entries->len == MOST_KEYS)
        return;
    if (!entry) {
        entry = g_new(struct sums_entry, 1);
        *entry = (struct sums_entry){.key = key, .from = item.ts, .to = item.ts, .heaviest = item};
        g_ptr_array_add(sums->entries, entry);
        g_hash_table_add(sums->by_key, entry);
    }
    entry->count++;
    entry->sum = saturating_add(entry->sum, item.weight);
    entry->from = MIN(entry->from, item.ts);
    entry->to = MAX(entry->to, item.ts + item.dur);
    entry->has_many_threads |= item.feedlet != entry->heaviest.feedlet;
    if (item.weight > entry->heaviest.weight)
        entry->heaviest = item;
}

struct sums_item sums_item_of(struct reading *reading)
{
    return (struct sums_item){.weight = reading->dur,
                              .ts = reading->ts,
                              .dur = reading->dur,
                              .feedlet = reading_feedlet(reading),
                              .stack = reading_stack(reading)};
}

const struct sums_entry *sums_find(const struct sums *sums, struct sums_key key)
{
    return g_hash_table_lookup(sums->by_key, &key);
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
