/* The intervals of all timers as one table. Each timer's own are a derived event type. */
#include "index/sql/schema.h"

enum {
    THREAD_NAME_COLUMN = 3,
    FEEDLET_COLUMN
};

static const struct sql_column interval_columns[] = {
    {"ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When it began"},
    {"dur", SQL_INTEGER, .unit = UNIT_NANOSECONDS},
    {"name", SQL_TEXT, .description = "Its timer; GC for GC Start and GC Stop"},
    [THREAD_NAME_COLUMN] = {"thread_name", SQL_TEXT,
                            .description = "Of the feedlet that started it"},
    [FEEDLET_COLUMN] = {"feedlet_id", SQL_INTEGER, .description = "Joins feedlets.id"},
    {"is_doubtful", SQL_INTEGER, .is_flag = true,
     .description = "Events were lost during it, or the clock went back"},
    {"ticks", SQL_INTEGER, .description = "Its length on the feed's own clock"},
    {"trace_id", .type = SQL_INTEGER},
    {"jvm_id", .type = SQL_INTEGER},
};

static ColumnView open_field(const struct block_ref *ref, const char *name, unsigned otherwise)
{
    const struct field *field = layout_field(ref->layout, name);
    return column_open(ref, ref->block, field ? field->column : otherwise);
}

static void add_block(const struct scan *scan, struct computed_rows *rows)
{
    const struct block_ref *ref = scan->ref;
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    g_auto(ColumnView) durations = column_open(ref, ref->block, COLUMN_DUR);
    g_auto(ColumnView) threads = column_open(ref, ref->block, COLUMN_THREAD);
    g_auto(ColumnView) doubts = open_field(ref, "doubtful", COLUMN_END_REMAINDER);
    g_auto(ColumnView) ticks = open_field(ref, "ticks", COLUMN_DUR);
    const struct sql_cell name = sql_string(event_type_subject(ref->type));
    const bool wants_thread =
        computed_rows_want(rows, THREAD_NAME_COLUMN) || computed_rows_want(rows, FEEDLET_COLUMN);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        uint32_t row = rows_at(&scan->rows, place);
        uint32_t feedlet =
            wants_thread ? constants_feedlet(scan->constants, column_get(&threads, row)) : 0;
        const struct sql_cell cells[] = {
            sql_integer((int64_t)column_get(&times, row)),
            sql_integer((int64_t)column_get(&durations, row)),
            name,
            sql_string(feedlet ? snapshot_feedlet(scan->snapshot, feedlet)->name : NULL),
            feedlet ? sql_integer(feedlet) : sql_null(),
            sql_integer((int64_t)column_get(&doubts, row)),
            sql_integer((int64_t)column_get(&ticks, row)),
            sql_integer(ref->trace->index + 1),
            sql_integer(ref->jvm_id)};
        computed_rows_add(rows, cells);
    }
}

static void fill_intervals(const struct sql_subject *subject, struct computed_rows *rows)
{
    const struct snapshot *snapshot = subject->snapshot;
    g_autoptr(Scan) scan = scan_new(snapshot, &subject->selection);
    for (unsigned i = 0; i < snapshot->block_count && !progress_is_cancelled(subject->progress);
         i++) {
        const struct block_ref *ref = &snapshot->blocks[i];
        if (ref->type->meaning->is_interval && ref->layout->is_derived && scan_block(scan, ref))
            add_block(scan, rows);
    }
}

static void add_interval_types(struct type_mask *mask)
{
    type_mask_add(mask, INTERVAL_PREFIX "*");
}

const struct computed_table intervals_table = {.name = "intervals",
                                               .description = "Paired starts and stops",
                                               .columns = interval_columns,
                                               .column_count = G_N_ELEMENTS(interval_columns),
                                               .add_needed_types = add_interval_types,
                                               .fill = fill_intervals};
