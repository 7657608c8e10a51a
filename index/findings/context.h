/* What a rule is given: one JVM of a snapshot, and what the user has selected of it. */
#pragma once

#include "index/findings/finding.h"
#include "index/pauses/pauses.h"
#include "index/query/recording.h"
#include "index/query/scan.h"

/* For one thread. Texts that come from it, or from its readings, last until the rule returns. */
struct context {
    const struct snapshot *snapshot;
    struct selection selection;
    uint32_t jvm_id;
    const struct jvm *jvm;
    int64_t from, to;   /* the part of the selection that the JVM's traces cover; never empty */
    bool is_span_known; /* not in a log that has neither stamps nor the time between pauses */
    struct progress *progress;   /* readings stop once it is cancelled; pass it to other queries */
    struct constants *constants; /* trimmed whenever a reading moves to another block */

    /* The rest is not for rules. */
    const char *kind;
    GPtrArray *findings;
    struct facts *facts;
    struct names *names;
};

static inline int64_t context_span(const struct context *context)
{
    return context->to - context->from;
}

/* What fraction of the span this is; 0 if the span is not known. */
static inline double context_share(const struct context *context, int64_t nanoseconds)
{
    return context->is_span_known ? MIN((double)nanoseconds / (double)context_span(context), 1) : 0;
}

/* Adds a finding of the rule's kind and the context's JVM, to be filled in. */
struct finding *context_report(struct context *context, enum severity severity);

/* The type of that name, or of its older one, if this JVM has events of it. Otherwise NULL. */
const struct event_type *context_type(const struct context *context, const char *type_name);

/* For reading the selected pauses. Their types need not be declared. */
struct pause_query context_pause_query(const struct context *context, enum pause_kind kind);

/* Whether a type was switched on, and its threshold and period. */
struct type_settings context_settings(const struct context *context, const char *type_name);
const struct recording *context_recording(const struct context *context);

/* The last value of a flag such as "UseG1GC" or "MaxHeapSize", as text; NULL if not recorded. */
const char *context_flag(struct context *context, const char *name);
bool context_flag_is(struct context *context, const char *name, const char *value);

/* As levels_read() gives them, over the range. A rule that asks needs levels_add_needed_types(). */
const GPtrArray *context_levels(const struct context *context);

/* 8, 11, 25...; 0 if it is unknown. */
int context_release(const struct context *context);

/* How many processors the JVM may use; 0 if it is unknown. */
int64_t context_processors(struct context *context);

/* The most that the heap may grow to; 0 if it is unknown. */
int64_t context_heap_limit(struct context *context);

/* A thread's name; NULL for 0 or if it has none. */
const char *context_thread(const struct context *context, uint32_t feedlet);

/* A copy that lasts until the rule returns. Equal texts have equal pointers. */
const char *context_keep(struct context *context, const char *text);

/* As describe_value() gives it, kept likewise; NULL for null. */
const char *context_text(struct context *context, struct value value);

/*
 * A stack's first application frame, or for want of one its top frame. It is worked out once for
 * each stack. Equal methods have equal pointers.
 */
struct location context_site(struct context *context, uint64_t stack);

/* All its frames, as struct location from the leaf. This is slow: do it once for each stack. */
GArray *context_frames(struct context *context, uint64_t stack);
