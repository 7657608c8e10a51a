/* Which tables and columns there are, and what they are called. */
#pragma once

#include "index/sql/session.h"

/* Every table of events starts with these. */
enum event_column {
    EVENT_ID,
    EVENT_TS,
    EVENT_DUR,
    EVENT_TYPE,
    EVENT_THREAD_NAME,
    EVENT_FEEDLET_ID,
    EVENT_STACK_ID,
    EVENT_TRACE_ID,
    EVENT_JVM_ID,
    EVENT_COLUMNS
};

/* The one column of ours that is hidden. */
#define EVENT_END_TS "end_ts"

extern const struct computed_table traces_table, intervals_table, jvms_table, feedlets_table,
    event_types_table, properties_table;

/* These have no `fill`, since they are read straight from the index. */
extern const struct computed_table events_table, frames_table;

/* The jvm_id for what belongs to a whole trace: NULL unless it holds just one JVM. */
struct sql_cell trace_only_jvm(const struct trace_view *trace);

/* One of our own tables, or NULL. */
const struct computed_table *schema_fixed_table(const char *name);

/* A column for a field or a path into one. False if the type lacks it. */
bool schema_field_column(struct sql_session *session, const struct event_type *type,
                         const char *field, struct sql_column_entry *entry);

/* NULL if there is none. Case does not count. */
const struct sql_column_entry *schema_find_column(const GArray *columns, const char *name);
