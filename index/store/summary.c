#include "index/store/summary.h"

enum {
    FEWEST_ROWS = 512, /* below this, scanning the rows costs less than loading a summary */
    AIMED_REDUCTION = 16,
    LEAST_REDUCTION = 3,
    /* The rate of events is judged without this share of stragglers at each end. */
    STRAGGLER_SHARE = 16
};

/* Rows of one level. The events themselves have only the first three columns. */
struct level {
    uint32_t rows;
    const int64_t *columns[SUMMARY_COLUMNS];
};

/* The power of two nanoseconds in which a thread has about AIMED_REDUCTION rows. */
static unsigned choose_grain_bits(const struct level *level, uint32_t thread_count)
{
    const int64_t *ts = level->columns[COLUMN_TS];
    uint32_t margin = level->rows / STRAGGLER_SHARE;
    double gap = (double)(ts[level->rows - 1 - margin] - ts[margin]) / (level->rows - 2 * margin);
    double grain = CLAMP(gap * thread_count * AIMED_REDUCTION, 1, (double)DUR_GREATEST);
    return 64 - (unsigned)__builtin_clzll((uint64_t)grain);
}

/* Fills columns of `capacity` rows each, and returns their length; 0 if they would overflow. */
static uint32_t merge_rows(const struct level *level, uint32_t thread_count, unsigned grain_bits,
                           int64_t *const out[SUMMARY_COLUMNS], uint32_t capacity)
{
    g_autofree uint32_t *open_row = g_new0(uint32_t, thread_count); /* per thread, + 1 */
    const int64_t *const *in = level->columns;
    const bool is_summary = in[SUMMARY_COUNT] != NULL;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < level->rows; i++) {
        int64_t ts = in[COLUMN_TS][i];
        int64_t dur = MAX(in[COLUMN_DUR][i], 0);
        int64_t thread = in[COLUMN_THREAD][i];
        bool is_long = dur >> grain_bits > 0;
        uint32_t row = open_row[thread] - 1;
        if (is_long || !open_row[thread] || out[COLUMN_TS][row] >> grain_bits != ts >> grain_bits) {
            if (rows == capacity)
                return 0;
            row = rows++;
            open_row[thread] = is_long ? 0 : rows;
            out[COLUMN_TS][row] = ts;
            out[COLUMN_THREAD][row] = thread;
        }
        out[COLUMN_DUR][row] = MAX(out[COLUMN_DUR][row], ts + dur - out[COLUMN_TS][row]);
        out[SUMMARY_COUNT][row] += is_summary ? in[SUMMARY_COUNT][i] : 1;
        out[SUMMARY_BUSY][row] =
            MIN(out[SUMMARY_BUSY][row] + (is_summary ? in[SUMMARY_BUSY][i] : dur), DUR_GREATEST);
        out[SUMMARY_LONGEST][row] =
            MAX(out[SUMMARY_LONGEST][row], is_summary ? in[SUMMARY_LONGEST][i] : dur);
    }
    return rows;
}

static void summarize_level(struct draft *draft, const struct level *level, uint32_t thread_count)
{
    if (level->rows < FEWEST_ROWS)
        return;
    uint32_t capacity = level->rows / LEAST_REDUCTION;
    g_autofree int64_t *cells = g_new0(int64_t, (size_t)capacity * SUMMARY_COLUMNS);
    int64_t *columns[SUMMARY_COLUMNS];
    struct level coarser;
    for (size_t column = 0; column < SUMMARY_COLUMNS; column++)
        coarser.columns[column] = columns[column] = cells + column * capacity;
    unsigned grain_bits = choose_grain_bits(level, thread_count);
    coarser.rows = merge_rows(level, thread_count, grain_bits, columns, capacity);
    if (coarser.rows == 0)
        return;
    draft->summary = draft_new(coarser.rows, SUMMARY_COLUMNS);
    draft->summary->block->grain = MAX(INT64_C(1) << grain_bits, draft->block->grain);
    draft->summary->block->last_end = draft->block->last_end;
    for (unsigned column = 0; column < SUMMARY_COLUMNS; column++)
        draft_pack_column(draft->summary, column, (const uint64_t *)columns[column]);
    summarize_level(draft->summary, &coarser, thread_count);
}

void summarize(struct draft *draft, const uint64_t *ts, const uint64_t *dur, const uint64_t *thread)
{
    struct level events = {.rows = draft->block->rows,
                           .columns = {[COLUMN_TS] = (const int64_t *)ts,
                                       [COLUMN_DUR] = (const int64_t *)dur,
                                       [COLUMN_THREAD] = (const int64_t *)thread}};
    summarize_level(draft, &events, draft->block->columns[COLUMN_THREAD].dictionary_size);
}
