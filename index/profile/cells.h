/* Columns that the tables of this folder have in common. */
#pragma once

#include "index/sql/computed.h"

/* Every table ends with these. */
#define ORIGIN_COLUMNS                                                 \
    {"event_id", SQL_INTEGER, .description = "Joins events.event_id"}, \
        {"trace_id", SQL_INTEGER, .description = "Joins traces.id"},   \
    {                                                                  \
        "jvm_id", SQL_INTEGER, .description = "Joins jvms.id"          \
    }
#define ORIGIN_CELLS(ref, ordinal)                                                   \
    sql_integer(block_event_id(ref, ordinal)), sql_integer((ref)->trace->index + 1), \
        sql_integer((ref)->jvm_id)

static inline struct sql_cell id_cell(uint64_t id)
{
    return id ? sql_integer((int64_t)id) : sql_null();
}

static inline struct sql_cell time_cell(const struct block_ref *ref, int64_t ts)
{
    return ref->chunk->clock == CLOCK_NONE ? sql_null() : sql_integer(ts);
}

static inline struct sql_cell name_cell(const struct sql_subject *subject, uint32_t feedlet)
{
    return sql_string(feedlet ? snapshot_feedlet(subject->snapshot, feedlet)->name : NULL);
}
