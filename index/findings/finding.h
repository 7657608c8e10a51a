/* One thing that is wrong in a trace: what it cost, who did it, and where to see it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * A problem is what someone on call would act on: it cost the application at least about 2% of the
 * time, or stalled it once for long enough to be felt (FELT_DELAY), or will bring it down. It must
 * hold in both a share and an amount, since a short or an idle trace makes any share large. What a
 * healthy service does (start-up, warm-up, idle waits, brief collections) is never a problem. A
 * note is worth knowing but did no shown harm. What nobody would want to read is no finding at all.
 */
enum severity {
    SEVERITY_NOTE,
    SEVERITY_PROBLEM
};

#define FELT_DELAY INT64_C(200000000)

/* How well the trace shows that the culprit is to blame. */
enum strength {
    STRENGTH_NONE,     /* it names none: say in `next` what to record */
    STRENGTH_POSSIBLE, /* little evidence, but none against */
    STRENGTH_LIKELY,   /* inferred from samples or from timing, which mostly agree */
    STRENGTH_CERTAIN   /* the JVM itself recorded it */
};

#define FINDING_TIMELESS INT64_MIN

/* Where Enter leads. */
struct jump {
    const char *view; /* as on its tab; NULL if there is nothing to show */
    int64_t ts, dur;  /* the range; with FINDING_TIMELESS it is left as it is */
    char *filter;     /* NULL for none */
    GPtrArray *state; /* keys and values in turn, for the view's `restore` */
};

/*
 * Texts may quote the trace, and are neither escaped nor masked. They hold no clock times, since
 * only the viewer knows the zone. The finding owns all of them but `kind` and `explains`.
 */
struct finding {
    enum severity severity;
    const char *kind;
    uint32_t jvm_id; /* 0 if it is about the files */

    /* The culprit: each is NULL where the trace cannot show it. Never guess. */
    char *thread;
    char *method; /* "com.shop.Cart.total": the first application frame, if there is one */
    int64_t line; /* in that method; 0 if unknown */
    char *object; /* the lock, class, field, peer, file, cause or flag */
    enum strength strength;

    int64_t ts, dur; /* when it happened, or when it was worst; `ts` can be FINDING_TIMELESS */

    /*
     * Nanoseconds that the application's threads lost, summed over threads; it sets the rank. For
     * waits it is their sum, for wasted work the processor time, and for a stop of the whole JVM
     * cost_of_stop(). For harm that is still to come, such as a leak's, take the share of the span
     * that it has earned (the share of the heap that leaked) as a stop. 0 if there is none.
     */
    int64_t cost;
    bool is_steady;       /* it lasts nearly all the range, and so counts half; not set by rules */
    const char *explains; /* "a|b": kinds that are its symptoms and rank below it; or NULL */

    char *summary;     /* a sentence of about 70 columns without a full stop: what, and how much */
    GString *evidence; /* whole sentences with figures: about 200 columns */
    char *next;        /* what to try, or what to record: about 150 columns */
    struct jump jump;
};

/* A stop holds up every thread that had work. How many had is not recorded, so take a few. */
static inline int64_t cost_of_stop(int64_t nanoseconds)
{
    const int64_t busy_threads = 4;
    return MIN(nanoseconds, INT64_MAX / busy_threads) * busy_threads;
}

struct finding *finding_new(const char *kind, enum severity severity);
void finding_free(struct finding *finding);

void finding_summary(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_next(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a sentence to the evidence. */
void finding_evidence(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line of code. Both members are zero if it is unknown. */
struct location {
    const char *method;
    int64_t line;
    bool is_application;
};

/* Copies the texts, of which any may be NULL or empty. If all are, the strength is none. */
void finding_blame(struct finding *finding, enum strength strength, const char *thread,
                   struct location site, const char *object);

/* Leads to a view, at the finding's own time, so set that first. Then refine it with the rest. */
void finding_jump(struct finding *finding, const char *view);
void finding_jump_to_events(struct finding *finding, const char *type_name);

/* Sets a key of the view's state; viewer/screen/view.h lists some. */
void finding_jump_key(struct finding *finding, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Narrows the filter to events whose `attribute`, such as "thread", is this text, unless NULL. */
void finding_jump_where(struct finding *finding, const char *attribute, const char *text);

/* Narrows it by a term of the filter language, in which nothing may come from the trace. */
void finding_jump_filter(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "problem" or "note" */
const char *severity_name(enum severity severity);

/* "certain", "likely" or "possible"; NULL for none. */
const char *strength_name(enum strength strength);
