/* A term with its value. It may keep rows that SQLite will refuse, but never the reverse. */
#pragma once

#include "index/sql/plan.h"

enum condition_kind {
    CONDITION_ALWAYS,
    CONDITION_NEVER,
    CONDITION_RANGE,
    CONDITION_TEXT,
    CONDITION_LIKE,
    CONDITION_GLOB,
    CONDITION_REGEXP,
    CONDITION_NULL,
    CONDITION_NOT_NULL
};

struct condition {
    enum condition_kind kind;
    unsigned column;
    struct sql_cell value;
    int64_t least, greatest; /* of a range, for integers... */
    double low, high;        /* ...and for reals; both ends belong to it */
    char *owned_text;
    const struct pattern *pattern;
};

struct condition condition_make(const struct term *term, enum sql_type column_type,
                                sqlite3_value *value);
void condition_clear(struct condition *condition);

/* Keeps the rows that pass. Their list, if they get one, is `list`. */
void condition_narrow(const struct condition *condition, struct sql_session *session,
                      const struct vector *vector, struct rows *rows, uint16_t *list);
