/* All of a trace's index that is small enough to keep in memory: everything but the blobs. */
#pragma once

#include "index/store/block.h"
#include "index/store/store.h"
#include "parser/batch.h"

struct jvm {
    int64_t pid, start_ts; /* 0 if unknown */
    int64_t clock_origin;
    const char *version;       /* NULL if unknown */
    int64_t first_ts, last_ts; /* what its chunks cover */
    bool is_from_agent;        /* known only from a profiler's chunks */
    const char *name;          /* of its container or service; NULL if unknown */
    enum clock clock;
    struct log_identity log;
};

static inline bool jvm_is_from_log(const struct jvm *jvm)
{
    return jvm->log.series != 0;
}

struct chunk {
    int64_t start_ts, end_ts;
    int32_t zone_offset; /* seconds east of UTC */
    enum clock clock;
    uint32_t jvm;         /* index in the catalog */
    const char *producer; /* NULL if unknown */
    uint64_t print;       /* its copies in other files have the same; 0 if it has none */

    /* For a followed trace, whose catalog is never saved. */
    uint32_t reader; /* as in struct batch */
    uint32_t era;    /* the latest in which it grew; see keeper.h */
    bool is_clipped; /* its first events have been dropped, and start_ts is after them */
    bool is_dropped; /* all have, or it is a repeat; it covers no time */
};

/* Some events of a chunk that has a print, decoded or not. */
struct chunk_tally {
    uint32_t chunk, layout;
    uint64_t count;
};

struct feedlet {
    const char *name;       /* the latest; may be empty */
    const char *pool;       /* the name without its serial number; NULL if it has none */
    int64_t os_id, java_id; /* 0 if it has none */
    bool is_virtual;
    uint32_t jvm; /* index in the catalog */
};

/*
 * A blob of consecutive constants. Each is a varint length, a varint that is 0 for text and else
 * its layout + 1, and then the text or a varint per value: ids as they are, numbers zigzagged.
 * A thread ends with one more varint, its feedlet's index + 1.
 */
struct page {
    uint32_t first_id, blob;
};

/* A blob of descriptions of blocks; see directory.h. */
struct directory_sheet {
    uint32_t layout, blob;
};

/* While a trace is being indexed the arrays grow under `lock`; their strings and pointers last. */
struct catalog {
    GMutex lock;
    GStringChunk *strings;
    const char *format;
    GPtrArray *layouts;         /* struct layout */
    GHashTable *shared_layouts; /* see catalog_new() */
    GArray *event_counts;       /* uint64_t, per layout */
    GArray *tallies;            /* struct chunk_tally */
    GArray *jvms, *chunks, *feedlets, *pages, *sheets;
    GArray *properties; /* struct property */
    GPtrArray *damage;  /* messages, in which the operand is left out */
    GPtrArray *blocks;  /* struct block, in file order of their batches; of the needed types only */

    /* A followed trace also loses things. These own its blocks, blobs and feedlets' names. */
    GPtrArray *parcels;      /* struct parcel */
    uint32_t chunks_dropped; /* from the front of `chunks`; block.chunk counts them too */
    uint64_t events_dropped;
};

/*
 * Layouts are most of a small trace's catalog, so catalogs have equal ones in common with their
 * `sibling`, which may be NULL. Siblings must be filled by one thread at a time.
 */
struct catalog *catalog_new(const struct catalog *sibling);

/* Before the store, if the trace is followed. */
void catalog_free(struct catalog *catalog);

/* A copy that lives as long as the catalog; NULL for NULL. */
char *catalog_keep(struct catalog *catalog, const char *text);

/* Appends the layout, or a sibling's equal one, with no events. */
void catalog_add_layout(struct catalog *catalog, struct layout *layout);

/* Adds to the counts of events. */
void catalog_count(struct catalog *catalog, struct chunk_tally tally);
