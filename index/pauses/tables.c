/* The tables that have a row for each pause. */
#include "index/pauses/table_parts.h"

/* What a column shows: an enum figure, or one of these. */
enum {
    CELL_TS = FIGURE_COUNT,
    CELL_IS_LOWER_BOUND,
    CELL_IS_TTSP_LOWER_BOUND,
    CELL_HAS_TRUNCATED_PHASES,
    CELL_IS_TIME_APPROXIMATE,
    CELL_EVENT_ID,
    CELL_TRACE_ID,
    CELL_JVM_ID,
    CELL_NAME,
    CELL_CAUSE,
    CELL_LATE_THREADS,
    CELL_SOURCE,
    CELL_KINDS,
    FIRST_TEXT_CELL = CELL_NAME
};

static const char *text_of(const struct pause *pause, unsigned shown)
{
    switch (shown) {
    case CELL_NAME:
        return pause->name;
    case CELL_CAUSE:
        return pause->cause;
    case CELL_LATE_THREADS:
        return pause->late_threads;
    default:
        return !pause->is_from_log ? "jfr" : pause->is_from_recording ? "log+jfr" : "log";
    }
}

static int64_t number_of(const struct pause *pause, unsigned shown)
{
    switch (shown) {
    case CELL_TS:
        return pause->ts;
    case CELL_IS_LOWER_BOUND:
        return pause->is_lower_bound;
    case CELL_IS_TTSP_LOWER_BOUND:
        return pause->is_ttsp_lower_bound;
    case CELL_HAS_TRUNCATED_PHASES:
        return pause->has_truncated_phases;
    case CELL_IS_TIME_APPROXIMATE:
        return pause->is_time_approximate;
    case CELL_EVENT_ID:
        return pause->event_id;
    case CELL_TRACE_ID:
        return pause->trace_id;
    case CELL_JVM_ID:
        return pause->jvm_id;
    default:
        return pause->figures[shown];
    }
}

/* The cell of a number has its type already. */
static void set_cell(struct sql_cell *cell, const struct pause *pause, unsigned shown)
{
    if (shown < FIRST_TEXT_CELL) {
        cell->integer = number_of(pause, shown);
        return;
    }
    const char *text = text_of(pause, shown);
    cell->type = text ? SQL_TEXT : SQL_NULL;
    cell->text = (struct text){text, text ? strlen(text) : 0};
}

static unsigned figures_behind(unsigned shown)
{
    if (shown == CELL_HAS_TRUNCATED_PHASES)
        return ALL_FIGURES;
    return shown < FIGURE_COUNT ? FIGURE_BIT(shown) : 0;
}

/* It reads and spells only what the statement uses. */
static void fill(const struct pause_query *query, const unsigned *shown, unsigned column_count,
                 struct computed_rows *rows)
{
    struct sql_cell cells[CELL_KINDS];
    unsigned wanted[CELL_KINDS];
    unsigned wanted_count = 0;
    unsigned figures = 0;
    for (unsigned column = 0; column < column_count; column++) {
        cells[column] = sql_integer(0);
        if (computed_rows_want(rows, column)) {
            wanted[wanted_count++] = column;
            figures |= figures_behind(shown[column]);
        }
    }
    g_autoptr(PauseReader) reader = pause_reader_of(query, figures);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        for (unsigned i = 0; i < wanted_count; i++)
            set_cell(&cells[wanted[i]], pause, shown[wanted[i]]);
        computed_rows_add(rows, cells);
    }
}

#define AS_COLUMN(shown, ...) __VA_ARGS__,
#define AS_SHOWN(shown, ...) shown,

#define ORIGIN_COLUMNS(X)                                                           \
    X(CELL_IS_TIME_APPROXIMATE, FLAG("ts_is_approximate", "its line had no stamp")) \
    X(CELL_SOURCE, TEXT("source", "log, jfr or log+jfr"))                           \
    X(CELL_EVENT_ID, COUNT("event_id", "an event of its best source"))              \
    X(CELL_TRACE_ID, COUNT("trace_id", "that event's trace"))                       \
    X(CELL_JVM_ID, JVM_ID)

#define SAFEPOINT_COLUMNS(X)                                                                     \
    X(CELL_TS, MOMENT("ts", "when threads were asked to stop"))                                  \
    X(CELL_NAME, TEXT("operation", "what the JVM stopped them for"))                             \
    X(FIGURE_TOTAL, SPAN("total", "the whole pause"))                                            \
    X(FIGURE_TTSP, SPAN("ttsp", "time to safepoint: until the last thread had stopped"))         \
    X(FIGURE_SPIN, SPAN("spin", "the part of ttsp spent spinning"))                              \
    X(FIGURE_BLOCK, SPAN("block", "the part of ttsp spent waiting"))                             \
    X(FIGURE_CLEANUP, SPAN("cleanup", "housekeeping"))                                           \
    X(FIGURE_VMOP, SPAN("vmop", "the operation itself"))                                         \
    X(FIGURE_LEAVING, SPAN("leaving", "waking the threads"))                                     \
    X(FIGURE_SINCE_LAST, SPAN("since_last", "how long the application had run"))                 \
    X(FIGURE_THREADS, COUNT("threads", "Java threads"))                                          \
    X(FIGURE_RUNNING, COUNT("running", "threads that were running at first"))                    \
    X(FIGURE_WAIT_TO_BLOCK, COUNT("wait_to_block", "threads still awaited after spinning"))      \
    X(FIGURE_PAGE_TRAPS, COUNT("page_traps", "threads stopped by a poll in compiled code"))      \
    X(CELL_LATE_THREADS, TEXT("late_threads", "threads named by SafepointTimeout"))              \
    X(CELL_IS_LOWER_BOUND, FLAG("is_lower_bound", "the pause was at least `total`"))             \
    X(CELL_IS_TTSP_LOWER_BOUND, FLAG("ttsp_is_lower_bound", "reaching it took at least `ttsp`")) \
    X(CELL_HAS_TRUNCATED_PHASES,                                                                 \
      FLAG("phases_are_truncated", "spin, block, cleanup and vmop are whole milliseconds"))      \
    ORIGIN_COLUMNS(X)

static const struct sql_column safepoint_columns[] = {SAFEPOINT_COLUMNS(AS_COLUMN)};

static void fill_safepoints(const struct sql_subject *subject, struct computed_rows *rows)
{
    static const unsigned shown[] = {SAFEPOINT_COLUMNS(AS_SHOWN)};
    struct pause_query query = query_of(subject, PAUSE_SAFEPOINT, 0);
    fill(&query, shown, G_N_ELEMENTS(shown), rows);
}

const struct computed_table safepoints_table =
    TABLE("safepoints", "Each time that all Java threads stood still", safepoint_columns,
          fill_safepoints);

#define GC_PAUSE_COLUMNS(X)                                                                  \
    X(CELL_TS, MOMENT("ts", "its start"))                                                    \
    X(FIGURE_TOTAL, SPAN("dur", "its length, without the time to safepoint"))                \
    X(CELL_NAME, TEXT("name", "the kind of pause"))                                          \
    X(CELL_CAUSE, TEXT("cause", "why the collector ran"))                                    \
    X(FIGURE_HEAP_BEFORE, NUMBER("heap_before", UNIT_BYTES, "in use before it"))             \
    X(FIGURE_HEAP_AFTER, NUMBER("heap_after", UNIT_BYTES, "in use after it"))                \
    X(FIGURE_HEAP_CAPACITY, NUMBER("heap_capacity", UNIT_BYTES, "the heap's size after it")) \
    X(FIGURE_GC_ID, COUNT("gc_id", "its collection"))                                        \
    ORIGIN_COLUMNS(X)

static const struct sql_column gc_pause_columns[] = {GC_PAUSE_COLUMNS(AS_COLUMN)};

static void fill_gc_pauses(const struct sql_subject *subject, struct computed_rows *rows)
{
    static const unsigned shown[] = {GC_PAUSE_COLUMNS(AS_SHOWN)};
    struct pause_query query = query_of(subject, PAUSE_GC, 0);
    fill(&query, shown, G_N_ELEMENTS(shown), rows);
}

const struct computed_table gc_pauses_table =
    TABLE("gc_pauses", "The collector's pauses, which lie within safepoints", gc_pause_columns,
          fill_gc_pauses);
