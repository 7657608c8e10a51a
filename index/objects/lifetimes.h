/* How full the heap was, and how long objects lived. Boot objects are left out of both. */
#pragma once

#include "index/objects/heap.h"

struct heap_level {
    int64_t live_objects, live_bytes; /* exact at exact points, and a lower bound between them */
    int64_t occupied_bytes;           /* allocated and not yet collected */
};

/* The level of the matching objects at each of the rising moments. Free it with g_free(). */
struct heap_level *heap_levels(const struct heap *heap, const int64_t *moments, size_t count);

/* How many of the rising moments are at or before `moment`. */
size_t moments_up_to(const int64_t *moments, size_t count, int64_t moment);

enum {
    AGE_BARS = 48,
    /* An object is long-lived if it lasts for one part in this many of its run. */
    LONG_LIFE_PARTS = 10
};

/* The least lifetime in a bar: 0, 1, 2, 4, 8... */
static inline int64_t age_bar_start(unsigned bar)
{
    return bar == 0 ? 0 : INT64_C(1) << (bar - 1);
}

static inline unsigned age_bar(int64_t lifetime)
{
    return lifetime > 0 ? MIN(g_bit_storage((gulong)lifetime), AGE_BARS - 1) : 0;
}

struct tally {
    int64_t objects, bytes;
    int64_t survivors, unknown_fates; /* those of the objects whose lifetime is not settled */
};

void tally_add(struct tally *sum, const struct tally *part);

enum lifetime_key {
    LIFETIMES_OF_ALL,
    LIFETIMES_BY_TYPE,
    LIFETIMES_BY_SITE
};

/* The name that the object is grouped under. */
static inline uint32_t object_key(const struct object *object, enum lifetime_key key)
{
    return key == LIFETIMES_BY_TYPE ? object->type : key == LIFETIMES_BY_SITE ? object->site : 0;
}

struct lifetimes {
    uint32_t name; /* in heap.names */
    struct tally all, long_lived, bars[AGE_BARS];
    int64_t longest;
};

/* struct lifetimes, most bytes first, of the matching objects born from `from` and before `to`. */
GArray *lifetimes_compute(const struct heap *heap, enum lifetime_key key, int64_t from, int64_t to);
void lifetimes_sort_by_long_lived(GArray *groups);

/* The objects that lived to the start of the bar or longer. */
struct tally lifetimes_reaching(const struct lifetimes *lifetimes, unsigned bar);
