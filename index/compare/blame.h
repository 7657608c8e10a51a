/*
 * Finds the names in a balance that account for its difference. It takes the one that stands out
 * most, sets its samples aside, and looks again; so one change is listed once, and not for each of
 * its callers or for everything whose share it took.
 */
#pragma once

#include "index/compare/balance.h"

struct blame_rules {
    double tolerance;        /* of a name's weight against the rest, and of the total's rate */
    double rate_tolerance;   /* of a name's rate */
    double least_share;      /* a difference matters from this much of the larger total... */
    double least_difference; /* ...and this much a second */
    bool blames_bulk;        /* a name may be blamed although it is nearly all that there is */
    bool needs_application;  /* stacks without application code are left out */
    struct progress *progress;
};

/*
 * Returns struct change, without measure, subject and unit, and marks the
 * entries with their verdicts. The names belong to the balance.
 */
GArray *blame(struct balance *balance, const struct blame_rules *rules);
