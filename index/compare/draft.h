/* A comparison in the making, and the parts that add to it. */
#pragma once

#include "index/compare/blame.h"

struct draft {
    const struct comparison_query *query;
    struct comparison *comparison;
    GHashTable *settings[SIDES]; /* "jdk.ExecutionSample#period" to "10 ms" */
    /* The greatest ratio by which a whole profile differs; pauses may differ as much again. */
    double drift;
};

/* Copies the change's texts. */
void draft_add(struct draft *draft, struct change change);
void draft_note(struct draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Whether both sides have the measure. Otherwise notes which lacks it, followed by `remedy`, unless
 * both do and it was not asked for by name.
 */
bool draft_has_both(struct draft *draft, unsigned measure, const bool has[SIDES],
                    const char *remedy);

/* Adds what blame() finds, filled in from `model`. Returns the verdicts given, by bit. */
unsigned draft_blame(struct draft *draft, struct balance *balance, const struct blame_rules *rules,
                     struct change model);

/* Fills in `model` with the balance's total and its verdict. */
struct change draft_judge_total(const struct draft *draft, const struct balance *balance,
                                const struct blame_rules *rules, struct change model);

/* `tolerance`, or the query's for the measure if that is less. */
double draft_tolerance(const struct draft *draft, unsigned measure, double tolerance);

void compare_samples(struct draft *draft, enum sample_kind kind);
void compare_pauses(struct draft *draft, unsigned measure);
void compare_flags(struct draft *draft);
