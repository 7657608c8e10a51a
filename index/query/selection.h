/* Which events a question is about. The screen and the commands use the same one. */
#pragma once

#include "index/model/snapshot.h"

struct filter;

/* It borrows what it points to. */
struct selection {
    int64_t from, to;              /* events with from <= ts < to */
    const struct type_mask *types; /* NULL for all */
    const GArray *feedlets;        /* uint32_t ids in rising order; NULL for all events */
    const struct filter *filter;   /* NULL for none; see filter_check() */
};

#define SELECT_ALL ((struct selection){.from = INT64_MIN, .to = INT64_MAX})

/* Whether it tests more of an event than its type and time. */
static inline bool selection_tests_rows(const struct selection *selection)
{
    return selection->feedlets || selection->filter;
}

/* Whether it may leave any event out. */
static inline bool selection_narrows(const struct selection *selection)
{
    return selection->from > INT64_MIN || selection->to < INT64_MAX || selection->types ||
           selection_tests_rows(selection);
}

/* Derived events count as events only where the user may be looking for them. */
static inline bool selection_counts(const struct selection *selection,
                                    const struct event_type *type)
{
    return !type->is_derived || selection->types || selection->filter;
}

bool selection_has_feedlet(const struct selection *selection, uint32_t id);
