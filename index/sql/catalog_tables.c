/* The small tables that say what the traces are. */
#include "index/sql/schema.h"

#define COLUMNS(array) .columns = (array), .column_count = G_N_ELEMENTS(array)

static struct sql_cell known(int64_t number)
{
    return number ? sql_integer(number) : sql_null();
}

struct sql_cell trace_only_jvm(const struct trace_view *trace)
{
    return trace->jvm_ids->len == 1 ? sql_integer(g_array_index(trace->jvm_ids, uint32_t, 0))
                                    : sql_null();
}

static const struct sql_column trace_columns[] = {
    {"id", .type = SQL_INTEGER},
    {"path", .type = SQL_TEXT},
    {"format", .type = SQL_TEXT},
    {"producer", .type = SQL_TEXT},
    {"clock", SQL_TEXT, .description = "wall, uptime, bytes or none"},
    {"start_ts", SQL_INTEGER, .unit = UNIT_EPOCH_NANOSECONDS},
    {"end_ts", SQL_INTEGER, .unit = UNIT_EPOCH_NANOSECONDS},
};

static void fill_traces(const struct sql_subject *subject, struct computed_rows *rows)
{
    static const char *const clocks[] = {[CLOCK_NONE] = "none",
                                         [CLOCK_WALL] = "wall",
                                         [CLOCK_UPTIME] = "uptime",
                                         [CLOCK_BYTES] = "bytes"};
    for (unsigned i = 0; i < subject->snapshot->trace_count; i++) {
        const struct trace_view *trace = &subject->snapshot->traces[i];
        bool has_span = trace->chunks->len > 0;
        const struct sql_cell cells[] = {sql_integer(i + 1),
                                         sql_string(trace->trace->operand),
                                         sql_string(trace->format),
                                         sql_string(trace->producer),
                                         sql_string(clocks[trace->clock]),
                                         has_span ? sql_integer(trace->start_ts) : sql_null(),
                                         has_span ? sql_integer(trace->end_ts) : sql_null()};
        computed_rows_add(rows, cells);
    }
}

const struct computed_table traces_table = {"traces", "The files that are open",
                                            COLUMNS(trace_columns), .fill = fill_traces};

static const struct sql_column jvm_columns[] = {
    {"id", .type = SQL_INTEGER},
    {"pid", .type = SQL_INTEGER},
    {"version", .type = SQL_TEXT},
    {"start_ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When the JVM started"},
    {"end_ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "The last that is known of it"},
    {"name", SQL_TEXT, .description = "The container or service that wrote its log"},
};

static void fill_jvms(const struct sql_subject *subject, struct computed_rows *rows)
{
    for (unsigned i = 0; i < subject->snapshot->jvms->len; i++) {
        const struct jvm *jvm = &g_array_index(subject->snapshot->jvms, struct jvm, i);
        const struct sql_cell cells[] = {sql_integer(i + 1),       known(jvm->pid),
                                         sql_string(jvm->version), known(jvm->start_ts),
                                         known(jvm->last_ts),      sql_string(jvm->name)};
        computed_rows_add(rows, cells);
    }
}

const struct computed_table jvms_table = {"jvms", "The processes that were traced",
                                          COLUMNS(jvm_columns), .fill = fill_jvms};

static const struct sql_column feedlet_columns[] = {
    {"id", .type = SQL_INTEGER},
    {"trace_id", .type = SQL_INTEGER},
    {"name", SQL_TEXT, .description = "The latest that it had"},
    {"pool", SQL_TEXT, .description = "The name without its serial number"},
    {"os_id", .type = SQL_INTEGER},
    {"java_id", .type = SQL_INTEGER},
    {"is_virtual", SQL_INTEGER, .is_flag = true},
    {"jvm_id", .type = SQL_INTEGER},
};

static void fill_feedlets(const struct sql_subject *subject, struct computed_rows *rows)
{
    for (uint32_t id = 1; id <= subject->snapshot->feedlet_count; id++) {
        if (subject->selection.feedlets && !selection_has_feedlet(&subject->selection, id))
            continue;
        const struct feedlet *feedlet = snapshot_feedlet(subject->snapshot, id);
        const struct trace_view *trace = snapshot_feedlet_trace(subject->snapshot, id);
        const struct sql_cell cells[] = {
            sql_integer(id),
            sql_integer(trace->index + 1),
            sql_string(feedlet->name),
            sql_string(feedlet->pool),
            known(feedlet->os_id),
            known(feedlet->java_id),
            sql_integer(feedlet->is_virtual),
            sql_integer(g_array_index(trace->jvm_ids, uint32_t, feedlet->jvm))};
        computed_rows_add(rows, cells);
    }
}

const struct computed_table feedlets_table = {"feedlets", "The sources of events, usually threads",
                                              COLUMNS(feedlet_columns), .fill = fill_feedlets};

enum {
    TYPE_COUNT_COLUMN = 4
};

static const struct sql_column type_columns[] = {
    {"name", .type = SQL_TEXT},
    {"label", .type = SQL_TEXT},
    {"description", .type = SQL_TEXT},
    {"category", .type = SQL_TEXT},
    [TYPE_COUNT_COLUMN] = {"count", SQL_INTEGER, .description = "Its selected events"},
};

static void fill_event_types(const struct sql_subject *subject, struct computed_rows *rows)
{
    const struct selection *selection = &subject->selection;
    struct selection within_types = *selection;
    within_types.types = NULL;
    g_autofree uint64_t *counts =
        selection_narrows(&within_types) && computed_rows_want(rows, TYPE_COUNT_COLUMN)
            ? scan_count_by_type(subject->snapshot, selection, subject->progress)
            : NULL;
    for (unsigned i = 0; i < subject->snapshot->types->len; i++) {
        const struct event_type *type = subject->snapshot->types->pdata[i];
        const struct sql_cell cells[] = {sql_string(type->name), sql_string(type->label),
                                         sql_string(type->description), sql_string(type->category),
                                         sql_integer((int64_t)(counts ? counts[i] : type->count))};
        if (!type->is_derived && type_mask_has(selection->types, type->name))
            computed_rows_add(rows, cells);
    }
}

const struct computed_table event_types_table = {"event_types", "The types that the traces declare",
                                                 COLUMNS(type_columns), .fill = fill_event_types};

static const struct sql_column property_columns[] = {
    {"trace_id", .type = SQL_INTEGER},
    {"key", .type = SQL_TEXT},
    {"value", .type = SQL_TEXT},
    {"jvm_id", SQL_INTEGER, .description = "NULL if the trace holds several JVMs"},
};

static void fill_properties(const struct sql_subject *subject, struct computed_rows *rows)
{
    for (unsigned i = 0; i < subject->snapshot->trace_count; i++) {
        const struct trace_view *trace = &subject->snapshot->traces[i];
        for (unsigned j = 0; j < trace->properties->len; j++) {
            const struct property *property = &g_array_index(trace->properties, struct property, j);
            const struct sql_cell cells[] = {sql_integer(i + 1), sql_string(property->key),
                                             sql_string(property->value), trace_only_jvm(trace)};
            computed_rows_add(rows, cells);
        }
    }
}

const struct computed_table properties_table = {"properties", "What the traces say of themselves",
                                                COLUMNS(property_columns), .fill = fill_properties};
