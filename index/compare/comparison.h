/*
 * What differs between two traces, or between a selection and the rest of one. docs/diff.md says
 * what it takes for a difference to count.
 */
#pragma once

#include "index/compare/evidence.h"
#include "index/profile/kinds.h"
#include "index/query/selection.h"

/* What can be compared: each enum sample_kind, then these. A set of them has a bit each. */
enum {
    MEASURE_GC = SAMPLE_KIND_COUNT,
    MEASURE_SAFEPOINTS,
    MEASURE_FLAGS,
    MEASURE_COUNT
};

#define PAUSE_MEASURES (1U << MEASURE_GC | 1U << MEASURE_SAFEPOINTS)

const char *measure_name(unsigned measure);

/* A set of measures, by bit, from one's name or "pauses". Fails as wrong usage. */
bool measures_named(const char *name, unsigned *measures, GError **error);

/* In the order in which changes are listed. */
enum verdict {
    VERDICT_MORE,
    VERDICT_LESS,
    VERDICT_CHANGED, /* a flag */
    VERDICT_UNIFORM, /* a total differs, but in no method more than in others */
    VERDICT_MOVED,   /* between a method and its caller, as inlining does */
    VERDICT_NOISE,
    VERDICT_UNTESTED,
    VERDICT_COUNT
};

enum subject {
    SUBJECT_METHOD,
    SUBJECT_OBJECT,
    SUBJECT_THREAD,
    SUBJECT_PAUSE,
    SUBJECT_TOTAL,
    SUBJECT_FIGURE, /* such as the longest pause */
    SUBJECT_FLAG,
    SUBJECT_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const change_subject_names[SUBJECT_COUNT];

enum basis {
    BASIS_PLAIN,
    BASIS_PER_SECOND,
    BASIS_SHARE /* of its side's total */
};

/* Its texts belong to the comparison, and may come from the trace. */
struct change {
    unsigned measure;
    enum subject subject;
    enum verdict verdict;
    const char *name;
    const char *leaf;         /* of a method: the callee that has most of the difference, or NULL */
    const char *caller;       /* the same for its callers */
    double figures[SIDES];    /* NAN where there is none */
    const char *texts[SIDES]; /* a flag's values instead; NULL where it is not set */
    enum unit unit;
    enum basis basis;
    double impact; /* what it adds to BEFORE's total, as a fraction; may be infinite or NAN */
    double evidence;
};

static inline bool change_is_significant(const struct change *change)
{
    return change->verdict <= VERDICT_LESS;
}

enum contrast {
    CONTRAST_TRACES,
    CONTRAST_RANGE, /* AFTER's time range against all other times */
    CONTRAST_ROWS   /* what AFTER's filter and threads select against what they do not */
};

struct comparison_query {
    enum contrast contrast;
    const struct snapshot *snapshots[SIDES];
    struct selection selections[SIDES]; /* within one trace, only AFTER's is read */
    const char *labels[SIDES];          /* what notes call the sides */
    unsigned measures;                  /* 0 for CPU, allocation, locks, pauses and flags */
    unsigned required;                  /* measures to compare besides those */
    /* Where one is above 0, that total's change counts from there if that is sooner. */
    double tolerances[MEASURE_COUNT];
    bool show_secrets;
    struct progress *progress;
};

/* For workspace_options.needed_types. */
void comparison_add_needed_types(const struct comparison_query *query, struct type_mask *mask);

struct balance;

/* It does not depend on the snapshots, and never changes. Counted by reference. */
struct comparison {
    GArray *changes;   /* struct change, by verdict; then methods first, and the gravest first */
    GPtrArray *notes;  /* sentences on what was left out or made up for; they may quote a trace */
    unsigned compared; /* the measures that both sides have */
    int64_t lengths[SIDES];                    /* of the time that each side covers */
    struct balance *stacks[SAMPLE_KIND_COUNT]; /* NULL unless compared; see difference.h */
    GStringChunk *texts;
};

/* Incomplete if the progress was cancelled. */
struct comparison *comparison_new(const struct comparison_query *query);
struct comparison *comparison_ref(struct comparison *comparison);
void comparison_unref(struct comparison *comparison);

typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_unref)
