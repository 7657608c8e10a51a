/* A JVM's GC pauses, sorted by why they happened. */
#pragma once

#include "index/findings/pauses/rules.h"

enum gc_reason {
    REASON_ORDINARY,
    REASON_REQUESTED,
    REASON_INSPECTION,
    REASON_METASPACE,
    REASON_HUMONGOUS,
    REASON_NO_ROOM, /* full collections, and failures to move objects */
    REASON_COUNT
};

enum {
    MOST_EXAMPLES = 32
};

struct mean {
    double sum;
    int64_t count;
};

struct collections {
    struct stops stops;
    const char *cause; /* as the JVM put it */
    int64_t full, failed;
    struct mean left_by_full, left_by_others; /* bytes in use afterwards */
    int64_t capacity;                         /* of the heap, from a log; 0 if unknown */
    struct pause examples[MOST_EXAMPLES];     /* the first few */
    unsigned example_count;
};

struct gc_survey {
    struct collections by_reason[REASON_COUNT];
    enum pause_kind kind; /* for want of GC pauses, the collector's safepoints stand in */
    bool is_from_totals;  /* or failing those, the totals of whole collections */
};

/* Free it with g_free(). */
struct gc_survey *gc_survey_new(struct context *context);

/* Names who brought the collections about, if the trace shows it, and adds the evidence. */
void blame_class_loader(struct context *context, const struct collections *collections,
                        struct finding *finding);
void blame_large_allocator(struct context *context, const struct collections *collections,
                           struct finding *finding);

/* The same. Returns the direct caller of System.gc(), which may be in the JDK, or NULL. */
const char *blame_requester(struct context *context, const struct collections *collections,
                            struct finding *finding);
