#include "index/profile/tables.h"

#include "index/profile/cells.h"
#include "index/profile/rows.h"

#define EVENT_ORIGIN(events) \
    ORIGIN_CELLS((events).cursor.ref, row_cursor_leading(&(events).cursor, COLUMN_ORDINAL))

static const struct sql_column edge_columns[] = {
    {"caller", SQL_TEXT, .description = "The method that calls"},
    {"bci", SQL_INTEGER, .description = "The bytecode index of the call"},
    {"callee", SQL_TEXT, .description = "The method that is called"},
    {"weight", SQL_REAL, .description = "Sampled calls, not time"},
    {"source", SQL_TEXT, .description = "dc or console"},
    ORIGIN_COLUMNS,
};

static void fill_edges(const struct sql_subject *subject, struct computed_rows *rows)
{
    g_auto(RoleRows) events = role_rows_open(subject, ROLE_CALL_EDGE);
    while (row_cursor_next(&events.cursor)) {
        const struct sql_cell cells[] = {role_rows_field(&events, ROLE_FIELD_METHOD, SQL_TEXT),
                                         role_rows_field(&events, ROLE_FIELD_BCI, SQL_INTEGER),
                                         role_rows_field(&events, ROLE_FIELD_CALLEE, SQL_TEXT),
                                         role_rows_field(&events, ROLE_FIELD_WEIGHT, SQL_REAL),
                                         role_rows_field(&events, ROLE_FIELD_SOURCE, SQL_TEXT),
                                         EVENT_ORIGIN(events)};
        computed_rows_add(rows, cells);
    }
}

static void add_edge_types(struct type_mask *mask)
{
    meanings_add_role_types(ROLE_CALL_EDGE, mask);
}

const struct computed_table call_edges_table = {
    "call_edges",   "Who calls whom, from a sampled call graph",
    edge_columns,   G_N_ELEMENTS(edge_columns),
    add_edge_types, fill_edges};

static const struct sql_column compilation_columns[] = {
    {"ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When it began"},
    {"dur", SQL_INTEGER, UNIT_NANOSECONDS, .description = "How long it took"},
    {"method", SQL_TEXT, .description = "What was compiled"},
    {"level", SQL_INTEGER,
     .description = "HotSpot's tier, or Jikes RVM's level with -1 for baseline"},
    {"queue_wait", SQL_INTEGER, UNIT_NANOSECONDS, .description = "From the decision to the start"},
    {"succeeded", SQL_INTEGER, .is_flag = true, .description = "Whether it gave code"},
    {"thread_name", SQL_TEXT, .description = "Its feedlet's name"},
    {"feedlet_id", SQL_INTEGER, .description = "Joins feedlets.id"},
    ORIGIN_COLUMNS,
};

static void fill_compilations(const struct sql_subject *subject, struct computed_rows *rows)
{
    g_auto(RoleRows) events = role_rows_open(subject, ROLE_COMPILATION);
    while (row_cursor_next(&events.cursor)) {
        uint32_t feedlet = row_cursor_feedlet(&events.cursor);
        const struct sql_cell cells[] = {
            time_cell(events.cursor.ref, (int64_t)row_cursor_leading(&events.cursor, COLUMN_TS)),
            sql_integer((int64_t)row_cursor_leading(&events.cursor, COLUMN_DUR)),
            role_rows_field(&events, ROLE_FIELD_METHOD, SQL_TEXT),
            role_rows_field(&events, ROLE_FIELD_LEVEL, SQL_INTEGER),
            role_rows_field(&events, ROLE_FIELD_QUEUE_WAIT, SQL_INTEGER),
            role_rows_field(&events, ROLE_FIELD_SUCCEEDED, SQL_INTEGER),
            name_cell(subject, feedlet),
            id_cell(feedlet),
            EVENT_ORIGIN(events)};
        computed_rows_add(rows, cells);
    }
}

static void add_compilation_types(struct type_mask *mask)
{
    meanings_add_role_types(ROLE_COMPILATION, mask);
}

const struct computed_table compilations_table = {
    "compilations",        "What the JIT compilers worked on",
    compilation_columns,   G_N_ELEMENTS(compilation_columns),
    add_compilation_types, fill_compilations};
