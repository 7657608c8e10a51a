/* Sums of events by a key, each with its heaviest event as an example. */
#pragma once

#include "index/findings/reading.h"
#include "parser/id_table.h"

/* Up to two numbers, ids, or texts from a context. */
struct sums_key {
    uint64_t first, second;
};

static inline struct sums_key sums_key(const char *text)
{
    return (struct sums_key){.first = (uintptr_t)text};
}

/* What is added: an event, or anything else. */
struct sums_item {
    int64_t weight;
    int64_t ts, dur;
    uint32_t feedlet;
    uint64_t stack;
    const char *label; /* any text that lasts, such as the one in the key */
};

struct sums_entry {
    struct sums_key key;
    int64_t count, sum;
    int64_t from, to; /* from the first start to the last end */
    struct sums_item heaviest;
    bool has_many_threads;
};

/* Past some 100,000 keys, items with new ones count only in the totals. */
struct sums {
    GPtrArray *entries; /* struct sums_entry, in order of first appearance until sorted */
    int64_t count, sum;
    struct id_table number_by_key; /* the place in `appeared` + 1 */
    GPtrArray *appeared;
};

struct sums *sums_new(void);
void sums_free(struct sums *sums);

/* For sums_add(): the key's entry, which is empty if it is new; NULL if there is no room. */
struct sums_entry *sums_enter(struct sums *sums, struct sums_key key);

/* Inline, since passing an item costs more than adding it. */
static inline void sums_add(struct sums *sums, struct sums_key key, struct sums_item item)
{
    sums->count++;
    sums->sum = saturating_add(sums->sum, item.weight);
    struct sums_entry *entry = sums_enter(sums, key);
    if (!entry)
        return;
    if (entry->count++ == 0) {
        entry->from = entry->to = item.ts;
        entry->heaviest = item;
    }
    entry->sum = saturating_add(entry->sum, item.weight);
    entry->from = MIN(entry->from, item.ts);
    entry->to = MAX(entry->to, item.ts + item.dur);
    entry->has_many_threads |= item.feedlet != entry->heaviest.feedlet;
    if (item.weight > entry->heaviest.weight)
        entry->heaviest = item;
}

/* The current event of a reading, weighing its duration. */
static inline struct sums_item sums_item_of(struct reading *reading)
{
    return (struct sums_item){.weight = reading->dur,
                              .ts = reading->ts,
                              .dur = reading->dur,
                              .feedlet = reading_feedlet(reading),
                              .stack = reading_stack(reading)};
}

static inline void sums_add_event(struct sums *sums, struct sums_key key, struct reading *reading)
{
    sums_add(sums, key, sums_item_of(reading));
}

/* These return NULL if there is no such entry. */
const struct sums_entry *sums_find(const struct sums *sums, struct sums_key key);
const struct sums_entry *sums_greatest(const struct sums *sums);

/* Puts the greatest sums first. Equal ones keep their order. */
void sums_sort(struct sums *sums);

typedef struct sums Sums;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sums, sums_free)
