/* What follows from replaying a run's reference stores. */
#pragma once

#include "index/objects/heap.h"

/* The values of a store_reader(). */
enum {
    STORE_SOURCE,
    STORE_OFFSET,
    STORE_TARGET
};

static inline struct heap_reader store_reader(const struct heap *heap, struct progress *progress)
{
    return (struct heap_reader){
        heap, ROLE_STORE, {"source", "offset", "target"}, .progress = progress};
}

/* Stores of a younger object into an older one, which a generational collector must remember. */
struct old_to_young {
    uint32_t source_type, target_type; /* in heap.names */
    bool is_from_boot;
    int64_t count;
    int64_t widest;  /* the greatest difference in age */
    uint32_t source; /* that store's, or its target if the source is not declared */
};

struct store_totals {
    int64_t all, null, old_to_young;
    int64_t unknown; /* naming an id that is neither declared nor in the boot image */
    GArray *pairs;   /* struct old_to_young, the most frequent first; the caller frees it */
};

/* Of the stores from `from` and before `to`. Old-to-young ones count if either object matches. */
struct store_totals stores_count(const struct heap *heap, int64_t from, int64_t to,
                                 struct progress *progress);

struct reference {
    uint64_t source, offset, target; /* ids */
    int64_t stored;
};

/*
 * struct reference: those from the object, then those to it, as they stood at the moment. Sources
 * that had been collected by then are left out.
 */
GArray *references_at(const struct heap *heap, uint64_t id, int64_t moment,
                      struct progress *progress);
