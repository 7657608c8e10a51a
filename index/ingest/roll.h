/* Decides which thread constants are one feedlet, and keeps the catalog's list of those. */
#pragma once

#include "index/store/catalog.h"
#include "parser/id_table.h"

enum thread_member {
    THREAD_JAVA_NAME,
    THREAD_OS_NAME,
    THREAD_JAVA_ID,
    THREAD_OS_ID,
    THREAD_IS_VIRTUAL,
    THREAD_MEMBERS
};

struct roll_entry {
    uint32_t era;      /* when the feedlet was last met */
    uint32_t constant; /* for the interner: the first that stood for it in that era, or 0 */
    uint64_t digest;   /* of that constant */
};

struct roll {
    struct catalog *catalog;
    struct id_table known; /* (key, JVM) to index + 1 */
    GArray *entries;       /* struct roll_entry, per feedlet */
    GArray *vacant;        /* uint32_t: the indexes of feedlets that have been dropped */
    uint32_t era;          /* these two change only in a followed trace */
    GStringChunk *names;   /* borrowed */
    unsigned met;          /* feedlets, in this era */

    /* There can be millions of threads, and each is much like the one before. */
    uint64_t layout_hash;
    int places[THREAD_MEMBERS]; /* in a constant of that layout; -1 if it has no such member */
    uint32_t last_named;        /* the index + 1 of a feedlet; 0 if none has been */
};

void roll_init(struct roll *roll, struct catalog *catalog);
void roll_clear(struct roll *roll);

/* The index of the feedlet for a thread constant of the batch; it is added or renamed as needed. */
uint32_t roll_identify(struct roll *roll, uint32_t jvm, const struct batch *batch,
                       const struct constant *thread);

/* Hides the wait for memory in a roll_identify() that is soon to come. */
void roll_prefetch(struct roll *roll, uint32_t jvm, const struct batch *batch,
                   const struct constant *thread);

/* Frees the places of feedlets that were last met up to `era`. Call it with the catalog locked. */
void roll_drop(struct roll *roll, uint32_t era);

static inline struct roll_entry *roll_entry_at(const struct roll *roll, uint32_t index)
{
    return &g_array_index(roll->entries, struct roll_entry, index);
}
