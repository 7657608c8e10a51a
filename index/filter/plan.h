/* How one test is put to the events of one layout. */
#pragma once

#include "index/filter/band.h"
#include "index/filter/judge.h"

enum plan_kind {
    PLAN_FIXED,     /* the layout alone decides: every event passes, unless it is inverted */
    PLAN_BAND,      /* a column of numbers */
    PLAN_JUDGE,     /* a column whose values go to the judge */
    PLAN_ANY_COLUMN /* every column of constants does, and one that passes is enough */
};

struct plan {
    enum plan_kind kind;
    bool is_inverted;
    struct question question;
    struct band band;
};

struct plan plan_make(const struct test *test, const struct layout *layout,
                      const struct snapshot *snapshot, struct judge *judge);

/* What the block's bounds show, before any inversion. */
enum outcome plan_outcome(const struct plan *plan, const struct block *block);
