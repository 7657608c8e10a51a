/* The kinds of sample, and the events that each comes from. Only kinds.c knows their weights. */
#pragma once

#include "index/model/snapshot.h"
#include "index/spelling.h"

/* In the order in which a viewer should prefer them. */
enum sample_kind {
    SAMPLE_CPU,
    SAMPLE_CPU_TIME,
    SAMPLE_WALL,
    SAMPLE_NATIVE,
    SAMPLE_ALLOC,
    SAMPLE_LOCK,
    SAMPLE_PARK,
    SAMPLE_WAIT,
    SAMPLE_IO,
    SAMPLE_EXCEPTION,
    SAMPLE_LIVE,
    SAMPLE_OLD_OBJECT,
    SAMPLE_MALLOC,
    SAMPLE_KIND_COUNT
};

struct sample_kind_info {
    const char *name;    /* "alloc" */
    const char *title;   /* "Allocation" */
    enum unit unit;      /* of its weights: UNIT_NONE, UNIT_BYTES or UNIT_NANOSECONDS */
    const char *counted; /* for UNIT_NONE, what is counted: "samples" */
    const char *remedy;  /* a sentence on how to record it */
    bool is_census;      /* each dump lists all again, so only a JVM's last one counts */
};

extern const struct sample_kind_info sample_kinds[SAMPLE_KIND_COUNT];

bool sample_kind_named(const char *name, enum sample_kind *kind);

/* A park on anything else, such as a condition, a future or a semaphore, is no contention. */
bool is_lock_class(const char *name);

/* "1,204", "3.20 MiB" or "412 ms"; the second says "1,204 samples". */
struct spelling spell_weight(enum sample_kind kind, double weight);
struct spelling spell_weight_in_full(enum sample_kind kind, double weight);

/* For workspace_options.needed_types. */
void sample_kind_add_types(enum sample_kind kind, struct type_mask *mask);

#define SETTING_TYPE "jdk.ActiveSetting"

/* async-profiler writes samples of two clocks as one type. This says which rows a source takes. */
enum sample_clock {
    SAMPLE_ANY_CLOCK,
    SAMPLE_CPU_CLOCK,
    SAMPLE_WALL_CLOCK
};

struct sample_source {
    const char *type;
    enum sample_kind kind;
    /* Where sources of one kind cover the same time, only the lowest rank counts. Equals add up. */
    unsigned rank;
    const char *weight; /* a field; without one, an event counts once */
    const char *factor; /* a field that the weight is multiplied by */
    const char *object; /* the field that says what was allocated, locked, read or thrown */
    enum sample_clock clock;
    bool is_total; /* of a whole run, so it counts only if no other source has events */
};

/* Ends with a NULL type. */
extern const struct sample_source sample_sources[];

/* NULL if the type gives no samples of the kind. */
const struct sample_source *sample_source_of(const struct event_type *type, enum sample_kind kind);
