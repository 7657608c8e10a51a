/* How one use of a table in a statement is read: the conditions and the order that we take on. */
#pragma once

#include "index/filter/pattern.h"
#include "index/sql/relation.h"

enum {
    MOST_TERMS = 16,
    MOST_KEYS = 4
};

/* A condition on a column. Its value comes with each scan. */
struct term {
    unsigned column;
    unsigned char comparison; /* SQLITE_INDEX_CONSTRAINT_... */
    bool varies;              /* between scans, as in a join */
    struct pattern *pattern;  /* of a REGEXP */
};

struct sort_key {
    unsigned column;
    bool is_descending;
};

struct plan {
    struct term terms[MOST_TERMS];
    unsigned term_count;
    struct sort_key keys[MOST_KEYS]; /* if there are any, rows come in groups; see grouping.h */
    unsigned key_count;
    int time_direction;    /* if it is not 0, rows come in order of ts; see time_order.h */
    uint64_t used_columns; /* the last bit stands for all further columns */
    uint32_t index_terms;  /* a bit for each term that an index would serve */
    uint64_t wasted_rows;  /* looked at and refused, in all scans so far */
    struct key_index *index;
};

/* Answers xBestIndex. */
struct plan *plan_new(const struct relation *relation, sqlite3_index_info *request);
void plan_free(struct plan *plan);

static inline bool term_is_equality(const struct term *term)
{
    return term->comparison == SQLITE_INDEX_CONSTRAINT_EQ;
}

static inline bool term_is_lower_bound(const struct term *term)
{
    return term->comparison == SQLITE_INDEX_CONSTRAINT_GT ||
           term->comparison == SQLITE_INDEX_CONSTRAINT_GE;
}

static inline bool term_is_upper_bound(const struct term *term)
{
    return term->comparison == SQLITE_INDEX_CONSTRAINT_LT ||
           term->comparison == SQLITE_INDEX_CONSTRAINT_LE;
}
