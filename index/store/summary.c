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

struct merged {
    int64_t cells[SUMMARY_COLUMNS];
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

/* Fills `out`, and returns the number of rows; 0 if there would be more than `capacity`. */
static uint32_t merge_rows(const struct level *level, uint32_t thread_count, unsigned grain_bits,
                           struct merged *restrict out, uint32_t capacity)
{
    g_autofree struct merged **open = g_new0(struct merged *, thread_count);
    const struct level in = *level;
    const bool is_summary = in.columns[SUMMARY_COUNT] != NULL;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < in.rows; i++) {
        int64_t ts = in.columns[COLUMN_TS][i];
        int64_t dur = MAX(in.columns[COLUMN_DUR][i], 0);
        int64_t thread = in.columns[COLUMN_THREAD][i];
        bool is_long = dur >> grain_bits > 0;
        struct merged *row = open[thread];
        if (!row || is_long || row->cells[COLUMN_TS] >> grain_bits != ts >> grain_bits) {
            if (rows == capacity)
                return 0;
            row = &out[rows++];
            *row = (struct merged){.cells = {[COLUMN_TS] = ts, [COLUMN_THREAD] = thread}};
            open[thread] = is_long ? NULL : row;
        }
        int64_t *cells = row->cells;
        int64_t busy = cells[SUMMARY_BUSY] + (is_summary ? in.columns[SUMMARY_BUSY][i] : dur);
        int64_t longest = is_summary ? in.columns[SUMMARY_LONGEST][i] : dur;
        int64_t extent = ts + dur - cells[COLUMN_TS];
        cells[COLUMN_DUR] = MAX(cells[COLUMN_DUR], extent);
        cells[SUMMARY_COUNT] += is_summary ? in.columns[SUMMARY_COUNT][i] : 1;
        cells[SUMMARY_BUSY] = MIN(busy, DUR_GREATEST);
        cells[SUMMARY_LONGEST] = MAX(cells[SUMMARY_LONGEST], longest);
    }
    return rows;
}

static void summarize_level(struct draft *draft, const struct level *level, uint32_t thread_count)
{
    if (level->rows < FEWEST_ROWS)
        return;
    uint32_t capacity = level->rows / LEAST_REDUCTION;
    g_autofree struct merged *merged = g_new(struct merged, capacity);
    unsigned grain_bits = choose_grain_bits(level, thread_count);
    struct level coarser = {.rows = merge_rows(level, thread_count, grain_bits, merged, capacity)};
    if (coarser.rows == 0)
        return;
    draft->summary = draft_new(coarser.rows, SUMMARY_COLUMNS);
    draft->summary->block->grain = MAX(INT64_C(1) << grain_bits, draft->block->grain);
    draft->summary->block->last_end = draft->block->last_end;
    g_autofree int64_t *cells = g_new(int64_t, (size_t)coarser.rows * SUMMARY_COLUMNS);
    for (unsigned column = 0; column < SUMMARY_COLUMNS; column++) {
        int64_t *values = cells + (size_t)column * coarser.rows;
        for (uint32_t row = 0; row < coarser.rows; row++)
            values[row] = merged[row].cells[column];
        coarser.columns[column] = values;
        draft_pack_column(draft->summary, column, (const uint64_t *)values);
    }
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
