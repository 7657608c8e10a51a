/* How much of each thing a JVM held over time: heap, native memory, classes and threads. */
#pragma once

#include "index/query/axis.h"
#include "index/query/selection.h"

enum level_kind {
    LEVEL_FLOOR, /* the heap after each collection */
    LEVEL_HEAP,  /* and before it too */
    LEVEL_COMMITTED,
    LEVEL_HEAP_LIMIT,
    LEVEL_RESIDENT,
    LEVEL_CONTAINER,
    LEVEL_TRACKED, /* all that Native Memory Tracking sees, the heap included */
    LEVEL_METASPACE,
    LEVEL_DIRECT,
    LEVEL_CLASSES,
    LEVEL_THREADS,
    LEVEL_CATEGORY, /* one level for each category of Native Memory Tracking */
    LEVEL_KINDS
};

struct level_point {
    int64_t ts;
    double value;
};

/* Without readings, both values are on the line between the neighbouring ones, or else NaN. */
struct level_cell {
    uint64_t readings;
    struct level_point least;
    double greatest;
    double rise; /* its share of all increases from one reading to the next */
};

struct level {
    enum level_kind kind;
    char *name;
    const char *type; /* that it was read from; it lasts as the snapshot does */
    char *selected; /* what tells its events from the type's others, such as a category; or NULL */
    char *term;     /* the filter for those */
    bool is_count;  /* otherwise bytes */
    struct axis axis;
    struct level_cell *cells;
    uint64_t readings;              /* within the axis, as are the next two lines */
    struct level_point first, last; /* NaN without readings */
    double greatest, rise;
    struct level_point latest; /* of all that were read, which go a little beyond the axis */
};

/* Whether the JVM has events of the type. */
bool type_is_of_jvm(const struct event_type *type, uint32_t jvm_id);

void levels_add_needed_types(struct type_mask *mask);

/* Whether the JVM has events that any level is read from. */
bool levels_exist(const struct snapshot *snapshot, uint32_t jvm_id);

/*
 * struct level, by kind, of all that the JVM has. They are the backdrop to any selection, so none
 * narrows them. If it is cancelled they are incomplete.
 */
GPtrArray *levels_read(const struct snapshot *snapshot, uint32_t jvm_id, const struct axis *axis,
                       struct progress *progress);

/* The first of that kind, or NULL. */
const struct level *levels_find(const GPtrArray *levels, enum level_kind kind);
