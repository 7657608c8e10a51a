/* A table's rows, grouped by the value in one column. Values with equal text are one group. */
#pragma once

#include "index/table/keys.h"
#include "index/table/table.h"

enum {
    MOST_GROUPS = 100000
};

enum figure {
    FIGURE_KEY,
    FIGURE_COUNT,
    FIGURE_TOTAL,
    FIGURE_P50, /* percentiles are exact, by nearest rank */
    FIGURE_P99,
    FIGURE_MAX,
    FIGURES
};

struct group {
    /*
     * The key as the value of one of its events, then the figures in the measure's unit. Those
     * after the count leave out nulls and "forever", and are null if nothing is left. A key of
     * "type" has no value.
     */
    struct value figures[FIGURES];
    struct sort_key key;
    /* Past MOST_GROUPS, or a bound on their text, one group takes all further values. */
    bool is_rest;
};

struct groups {
    GPtrArray *list;  /* struct group, the largest first */
    GArray *unsorted; /* holds them */
    GStringChunk *texts;
    struct field measure, total; /* what the figures point to */
};

/*
 * `measure` names the column of the figures, which are null unless it is numeric. NULL if it was
 * cancelled.
 */
struct groups *table_group(const struct table *table, const struct event_type *type,
                           const char *column, const char *measure, struct progress *progress);
void groups_free(struct groups *groups);

static inline const struct group *groups_at(const struct groups *groups, size_t place)
{
    return groups->list->pdata[place];
}

/* Nulls come last, and ties go by key. */
void groups_sort(struct groups *groups, enum figure figure, bool is_descending);

/* "count", "p99"... and "key". FIGURES if the name is none of them. */
const char *figure_name(enum figure figure);
enum figure figure_named(const char *name);

typedef struct groups Groups;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)
