/*
 * A table's columns are named as in filters: ts, dur, type, thread, stack, or any attribute, which
 * is quoted if it has one of those names. An event that lacks a column has null there.
 */
#pragma once

#include "index/model/attribute.h"

/* How a column's values compare. Where types disagree, text beats reals and reals beat the rest. */
enum domain {
    DOMAIN_NONE, /* no type has the column */
    DOMAIN_INTEGER,
    DOMAIN_UNSIGNED,
    DOMAIN_REAL,
    DOMAIN_TEXT
};

enum domain domain_of(const struct field *field);

struct table_column {
    const char *name; /* borrowed */
    bool is_type;     /* "type", whose text is in no field */
    enum domain domain;
    enum unit unit;    /* as value_integer() gives them: all times are in nanoseconds */
    bool is_qualified; /* it holds names of classes or methods, whose ends say most */
    bool is_partial;   /* some of the table's events lack it */
    bool is_float;     /* every value is one */
};

/* `type` is the table's, or NULL for a table of all types. */
struct table_column table_column_named(const struct snapshot *snapshot,
                                       const struct event_type *type, const char *name);

/* False if the layout lacks the column, and for "type". */
bool table_column_resolve(const struct snapshot *snapshot, const struct layout *layout,
                          const char *name, struct attribute *attribute);

/* The name of the column that shows an attribute, such as "dur" for "duration". Free it. */
char *table_column_name(const struct attribute_name *attribute);

/* A filter for the rows whose cell holds `value`, or for the others. "type" holds `type_name`. */
char *table_column_spell(const struct table_column *column, struct constants *constants,
                         struct value value, const char *type_name, bool is_excluded);

static inline bool table_column_is_numeric(const struct table_column *column)
{
    return column->domain != DOMAIN_NONE && column->domain != DOMAIN_TEXT;
}
