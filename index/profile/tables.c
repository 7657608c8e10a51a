#include "index/profile/tables.h"

#include "index/profile/rows.h"

#include <math.h>

/* Every table ends with these. */
#define ORIGIN_COLUMNS                                                 \
    {"event_id", SQL_INTEGER, .description = "Joins events.event_id"}, \
        {"trace_id", SQL_INTEGER, .description = "Joins traces.id"},   \
    {                                                                  \
        "jvm_id", SQL_INTEGER, .description = "Joins jvms.id"          \
    }
#define ORIGIN_CELLS(events)                                                                 \
    sql_integer(block_event_id((events).ref, role_rows_leading(&(events), COLUMN_ORDINAL))), \
        sql_integer((events).ref->trace->index + 1), sql_integer((events).ref->jvm_id)

static struct sql_cell id_cell(uint64_t id)
{
    return id ? sql_integer((int64_t)id) : sql_null();
}

static struct sql_cell time_cell(const struct role_rows *events)
{
    if (events->ref->chunk->clock == CLOCK_NONE)
        return sql_null();
    return sql_integer((int64_t)role_rows_leading(events, COLUMN_TS));
}

static uint32_t feedlet_of(const struct role_rows *events)
{
    return constants_feedlet(events->scan->constants, role_rows_leading(events, COLUMN_THREAD));
}

static struct sql_cell name_cell(const struct sql_subject *subject, uint32_t feedlet)
{
    return sql_string(feedlet ? snapshot_feedlet(subject->snapshot, feedlet)->name : NULL);
}

static const struct sql_column sample_columns[] = {
    {"ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When it was taken or reported"},
    {"kind", SQL_TEXT, .description = "cpu or native"},
    {"weight", SQL_INTEGER, .description = "How many samples it stands for"},
    {"thread_name", SQL_TEXT, .description = "Its feedlet's name"},
    {"feedlet_id", SQL_INTEGER, .description = "Joins feedlets.id"},
    {"stack_id", SQL_INTEGER, .description = "Joins frames.stack_id"},
    ORIGIN_COLUMNS,
};

static int64_t sample_weight(struct role_rows *events)
{
    if (!events->ref->type->meaning->role_fields[ROLE_FIELD_WEIGHT][0])
        return 1;
    struct sql_cell weight = role_rows_field(events, ROLE_FIELD_WEIGHT, SQL_REAL);
    return weight.type == SQL_REAL && fabs(weight.real) < (double)DUR_GREATEST
               ? llround(weight.real)
               : 0;
}

static void add_samples(const struct sql_subject *subject, enum event_role role,
                        struct computed_rows *rows)
{
    g_auto(RoleRows) events = role_rows_open(subject, role);
    while (role_rows_next(&events)) {
        int64_t weight = sample_weight(&events);
        uint32_t feedlet = feedlet_of(&events);
        const struct sql_cell cells[] = {
            time_cell(&events),  sql_string(events.ref->type->meaning->sample_kind),
            sql_integer(weight), name_cell(subject, feedlet),
            id_cell(feedlet),    id_cell(role_rows_leading(&events, COLUMN_STACK)),
            ORIGIN_CELLS(events)};
        if (weight > 0)
            computed_rows_add(rows, cells);
    }
}

/* Totals for a whole run would count again the samples that have times. */
static void fill_samples(const struct sql_subject *subject, struct computed_rows *rows)
{
    enum event_role role = ROLE_SAMPLE_TOTAL;
    for (unsigned i = 0; i < subject->snapshot->types->len; i++) {
        const struct event_type *type = subject->snapshot->types->pdata[i];
        if (type->meaning->role == ROLE_SAMPLE && type->count > 0)
            role = ROLE_SAMPLE;
    }
    add_samples(subject, role, rows);
}

static void add_sample_types(struct type_mask *mask)
{
    meanings_add_role_types(ROLE_SAMPLE, mask);
    meanings_add_role_types(ROLE_SAMPLE_TOTAL, mask);
}

const struct computed_table samples_table = {"samples",        "What a profiler saw running",
                                             sample_columns,   G_N_ELEMENTS(sample_columns),
                                             add_sample_types, fill_samples};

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
    while (role_rows_next(&events)) {
        const struct sql_cell cells[] = {role_rows_field(&events, ROLE_FIELD_METHOD, SQL_TEXT),
                                         role_rows_field(&events, ROLE_FIELD_BCI, SQL_INTEGER),
                                         role_rows_field(&events, ROLE_FIELD_CALLEE, SQL_TEXT),
                                         role_rows_field(&events, ROLE_FIELD_WEIGHT, SQL_REAL),
                                         role_rows_field(&events, ROLE_FIELD_SOURCE, SQL_TEXT),
                                         ORIGIN_CELLS(events)};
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
    while (role_rows_next(&events)) {
        uint32_t feedlet = feedlet_of(&events);
        const struct sql_cell cells[] = {
            time_cell(&events),
            sql_integer((int64_t)role_rows_leading(&events, COLUMN_DUR)),
            role_rows_field(&events, ROLE_FIELD_METHOD, SQL_TEXT),
            role_rows_field(&events, ROLE_FIELD_LEVEL, SQL_INTEGER),
            role_rows_field(&events, ROLE_FIELD_QUEUE_WAIT, SQL_INTEGER),
            role_rows_field(&events, ROLE_FIELD_SUCCEEDED, SQL_INTEGER),
            name_cell(subject, feedlet),
            id_cell(feedlet),
            ORIGIN_CELLS(events)};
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
