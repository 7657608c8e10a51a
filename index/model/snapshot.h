/*
 * What the open traces held at one moment, as one whole. It never changes, so any thread may read
 * it. Counted by reference; the workspace must outlive it.
 */
#pragma once

#include "index/model/meanings.h"
#include "index/workspace.h"

/* All layouts of one name. Chunks may disagree about a type's fields. */
struct event_type {
    const char *name, *label, *description, *category;
    unsigned index;                /* in snapshot.types */
    uint64_t count;                /* even in a partial index */
    bool is_derived;               /* as in struct layout; left out of event_count */
    GPtrArray *layouts;            /* const struct layout */
    GPtrArray *blocks;             /* const struct block_ref, in the order of snapshot.blocks */
    const struct meaning *meaning; /* never NULL */
};

/* What follows the prefix of a family of types, as in "Point: Queue depth". */
static inline const char *event_type_subject(const struct event_type *type)
{
    const char *colon = strstr(type->name, ": ");
    return colon ? colon + strlen(": ") : type->name;
}

struct trace_view {
    unsigned index; /* its trace_id is this + 1 */
    const struct trace *trace;
    const char *format; /* NULL until reading has begun */
    char *producer;     /* NULL if unknown */
    enum clock clock;
    int64_t start_ts, end_ts; /* what its chunks cover; 0 if it has none */
    GPtrArray *layouts;
    GArray *chunks, *feedlets, *pages, *properties; /* as in struct catalog */
    GArray *jvm_ids;                                /* uint32_t, per JVM of the catalog */
    uint32_t feedlets_before;                       /* in earlier traces */
    unsigned tally_count;                           /* of the catalog */
    unsigned repeated_chunks;                       /* left out, as repeats.h says */
    uint64_t repeated_events;
    GPtrArray *parcels; /* keep what it refers to, if the trace is followed */
};

struct block_ref {
    const struct block *block;
    const struct layout *layout;
    const struct event_type *type;
    const struct trace_view *trace;
    const struct chunk *chunk;
    uint32_t jvm_id;
};

struct snapshot {
    struct trace_view *traces;
    unsigned trace_count;
    GPtrArray *types;         /* struct event_type, by name; declared ones without events too */
    struct block_ref *blocks; /* by trace, then by chunk in file order */
    unsigned block_count;
    GArray *jvms;           /* struct jvm, across traces; a jvm_id is the index + 1 */
    uint32_t feedlet_count; /* a feedlet_id runs from 1 to this */
    uint64_t event_count;
    uint64_t events_dropped;  /* from followed traces, for the sake of their retention */
    int64_t start_ts, end_ts; /* of what is on the wall clock, if anything is */
    int32_t zone_offset;      /* of the first chunk */
    GPtrArray *damage;        /* "app.jfr: byte 4096: ..." */
    GHashTable *type_by_name, *struct_by_name;
    uint32_t serial; /* no other snapshot has had it, as one may have had the address */
};

struct snapshot *snapshot_take(struct workspace *workspace);
struct snapshot *snapshot_ref(struct snapshot *snapshot);
void snapshot_unref(struct snapshot *snapshot);

/* By full name; NULL if there is none. */
const struct event_type *snapshot_type(const struct snapshot *snapshot, const char *name);

/* The fullest layout that a field's type_name stands for, or NULL. */
const struct layout *snapshot_struct(const struct snapshot *snapshot, const char *type_name);

/* `id` must be in range. */
const struct trace_view *snapshot_feedlet_trace(const struct snapshot *snapshot, uint32_t id);
const struct feedlet *snapshot_feedlet(const struct snapshot *snapshot, uint32_t id);

static inline uint32_t snapshot_feedlet_jvm(const struct snapshot *snapshot, uint32_t id)
{
    return g_array_index(snapshot_feedlet_trace(snapshot, id)->jvm_ids, uint32_t,
                         snapshot_feedlet(snapshot, id)->jvm);
}

enum {
    EVENT_ID_TRACE_SHIFT = 40,
    CONSTANT_ID_TRACE_SHIFT = 32
};

/* The event_id of the row with this COLUMN_ORDINAL. The first trace's count from 1. */
static inline int64_t block_event_id(const struct block_ref *ref, uint64_t ordinal)
{
    return (int64_t)(((uint64_t)ref->trace->index << EVENT_ID_TRACE_SHIFT) +
                     ref->block->first_event + ordinal + 1);
}

/* Above the store, a constant's id also names its trace. Null is 0 in all. A stack_id is one. */
static inline uint64_t constant_id(unsigned trace_index, uint64_t stored_id)
{
    return stored_id ? (uint64_t)trace_index << CONSTANT_ID_TRACE_SHIFT | stored_id : 0;
}

typedef struct snapshot Snapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_unref)
