/* Writes the JSON of Chrome's trace events. A JVM is a process, and a feedlet is a thread. */
#pragma once

#include "index/export/censor.h"
#include "index/export/nesting.h"

/* What a JVM has besides its threads. */
enum jvm_track {
    TRACK_SAFEPOINTS,
    TRACK_GC_PAUSES,
    TRACK_NO_THREAD,
    JVM_TRACKS
};

struct chrome_trace {
    const struct snapshot *snapshot;
    GString *out;
    struct censor *censor;
    int64_t origin; /* of the wall clock; times count from here, to stay exact as doubles */
    struct nesting *nesting;
    bool *is_named; /* by track */
    uint64_t record_count;
};

struct trace_event {
    const char *name, *category;
    uint32_t jvm_id;
    uint32_t track; /* a feedlet_id, or from chrome_trace_track() */
    int64_t ts, dur;
    const GString *arguments; /* the members of a JSON object; may be NULL */
};

/* Borrows `out` and `censor`. Nothing that is added may start before `origin`. */
void chrome_trace_begin(struct chrome_trace *trace, const struct snapshot *snapshot, int64_t origin,
                        struct censor *censor, GString *out);

/* Ends the document and frees the rest. */
void chrome_trace_end(struct chrome_trace *trace);

uint32_t chrome_trace_track(const struct chrome_trace *trace, uint32_t jvm_id,
                            enum jvm_track track);

/*
 * Adds an instant or a slice; see nesting_admit() for the order. A slice that would cross another
 * of its track becomes an asynchronous one, which viewers put on a track of its own: then false.
 */
bool chrome_trace_add(struct chrome_trace *trace, const struct trace_event *event);

/* Adds a slice that is known to lie within the one just added, and beside its other parts. */
void chrome_trace_add_part(struct chrome_trace *trace, const struct trace_event *event);

/* Each of the arguments is a series. */
void chrome_trace_add_counter(struct chrome_trace *trace, const struct trace_event *event);

/* Starts the next of the members in `arguments`. */
void append_argument_name(GString *arguments, const char *name);
