#include "index/store/summary.h"

#include "parser/hot.h"

enum {
    FEWEST_ROWS = 512, /* below this, scanning the rows costs less than loading a summary */
    AIMED_REDUCTION = 16,
    LEAST_REDUCTION = 3,
    /* The rate of events is judged without this share of stragglers at each end. */
    STRAGGLER_SHARE = 16,
    /* About five hours. A block full of events that long adds up to less than DUR_GREATEST. */
    MOST_GRAIN_BITS = 44
};

/* The rows of one level. The events themselves have only the first three columns. */
struct tier {
    struct draft *draft;
    const int64_t *columns[SUMMARY_COLUMNS];
    int64_t *cells; /* what those point into, if it is a summary */
};

struct merged {
    int64_t ts, thread, end, count, busy, longest;
};

/* How rows are to be merged. */
struct merging {
    uint32_t thread_count;
    unsigned grain_bits;
    uint32_t capacity; /* with more rows than this, the level is not worth having */
};

/* The power of two nanoseconds in which a thread has about AIMED_REDUCTION rows. */
static unsigned choose_grain_bits(const struct tier *tier, uint32_t thread_count)
{
    const int64_t *ts = tier->columns[COLUMN_TS];
    uint32_t rows = tier->draft->block->rows;
    uint32_t margin = rows / STRAGGLER_SHARE;
    double gap = (double)(ts[rows - 1 - margin] - ts[margin]) / (rows - 2 * margin);
    double grain = CLAMP(gap * thread_count * AIMED_REDUCTION, 1, (double)DUR_GREATEST);
    return 64 - (unsigned)__builtin_clzll((uint64_t)grain);
}

HOT_INLINE void absorb(struct merged *row, const struct tier *in, bool is_summary, uint32_t i)
{
    int64_t dur = MAX(in->columns[COLUMN_DUR][i], 0);
    int64_t end = in->columns[COLUMN_TS][i] + dur;
    int64_t longest = is_summary ? in->columns[SUMMARY_LONGEST][i] : dur;
    row->end = MAX(row->end, end);
    row->count += is_summary ? in->columns[SUMMARY_COUNT][i] : 1;
    row->busy += is_summary ? in->columns[SUMMARY_BUSY][i] : dur;
    row->longest = MAX(row->longest, longest);
}

/* Fills `out`, and returns the number of rows; 0 if there would be too many. */
HOT_INLINE uint32_t merge_rows(const struct tier in, bool is_summary, struct merging merging,
                               struct merged *restrict out)
{
    /* Each thread's latest row, plus 1. It takes more if it is above those of earlier grains. */
    g_autofree uint32_t *latest = g_new0(uint32_t, merging.thread_count);
    const int64_t *ts = in.columns[COLUMN_TS], *dur = in.columns[COLUMN_DUR];
    const int64_t *threads = in.columns[COLUMN_THREAD];
    const int64_t mask = (INT64_C(1) << merging.grain_bits) - 1;
    int64_t grain_last = INT64_MIN;
    uint32_t rows = 0;
    for (uint32_t i = 0, earlier_rows = 0, count = in.draft->block->rows; i < count;) {
        const int64_t thread = threads[i];
        const bool is_long = dur[i] > mask;
        earlier_rows = ts[i] > grain_last ? rows : earlier_rows;
        grain_last = ts[i] | mask;
        uint32_t number = latest[thread];
        if (G_UNLIKELY(number <= earlier_rows || is_long)) {
            if (rows == merging.capacity)
                return 0;
            out[rows] = (struct merged){.ts = ts[i], .thread = thread, .end = ts[i]};
            number = ++rows;
            latest[thread] = is_long ? 0 : number;
        }
        /* A thread's events come in bursts, for the length of which its row stays in registers. */
        struct merged row = out[number - 1];
        do
            absorb(&row, &in, is_summary, i++);
        while (i < count && threads[i] == thread && ts[i] <= grain_last && dur[i] <= mask &&
               !is_long);
        out[number - 1] = row;
    }
    return rows;
}

/* Lays the rows out as columns, and returns a length that no merged row reaches. */
static int64_t transpose(const struct merged *merged, size_t rows, int64_t *cells)
{
    int64_t reach = 0;
    for (size_t row = 0; row < rows; row++, merged++) {
        cells[COLUMN_TS * rows + row] = merged->ts;
        cells[COLUMN_DUR * rows + row] = merged->end - merged->ts;
        cells[COLUMN_THREAD * rows + row] = merged->thread;
        cells[SUMMARY_COUNT * rows + row] = merged->count;
        cells[SUMMARY_BUSY * rows + row] = merged->busy;
        cells[SUMMARY_LONGEST * rows + row] = merged->longest;
        reach = MAX(reach, merged->count > 1 ? merged->end - merged->ts : 0);
    }
    return reach + 1;
}

/* Attaches a coarser level and moves `tier` on to it, unless that would have too many rows. */
static bool add_level(struct tier *tier, struct merging merging)
{
    g_autofree struct merged *merged = g_new(struct merged, merging.capacity);
    merging.grain_bits = MIN(merging.grain_bits, MOST_GRAIN_BITS);
    uint32_t rows = tier->cells ? merge_rows(*tier, true, merging, merged)
                                : merge_rows(*tier, false, merging, merged);
    if (rows == 0)
        return false;
    const struct block *finer = tier->draft->block;
    tier->draft->summary = draft_new(rows, SUMMARY_COLUMNS);
    tier->draft = tier->draft->summary;
    g_free(tier->cells);
    tier->cells = g_new(int64_t, (size_t)rows * SUMMARY_COLUMNS);
    /* A grain is often longer than the whole block, whose rows then serve a finer view too. */
    int64_t reach = transpose(merged, rows, tier->cells);
    tier->draft->block->grain = MAX(MIN(INT64_C(1) << merging.grain_bits, reach), finer->grain);
    tier->draft->block->last_end = finer->last_end;
    for (unsigned column = 0; column < SUMMARY_COLUMNS; column++) {
        tier->columns[column] = tier->cells + (size_t)column * rows;
        draft_pack_column(tier->draft, column, (const uint64_t *)tier->columns[column]);
    }
    return true;
}

static struct tier tier_of_events(struct draft *draft, const uint64_t *const *columns)
{
    struct tier tier = {.draft = draft};
    for (unsigned column = 0; column <= COLUMN_THREAD; column++)
        tier.columns[column] = (const int64_t *)columns[column];
    return tier;
}

void summarize(struct draft *draft, const uint64_t *ts, const uint64_t *dur, const uint64_t *thread)
{
    struct tier tier = tier_of_events(draft, (const uint64_t *[]){ts, dur, thread});
    uint32_t thread_count = draft->block->columns[COLUMN_THREAD].dictionary_size;
    for (uint32_t rows; (rows = tier.draft->block->rows) >= FEWEST_ROWS;)
        if (thread_count > rows / LEAST_REDUCTION ||
            !add_level(&tier, (struct merging){thread_count, choose_grain_bits(&tier, thread_count),
                                               rows / LEAST_REDUCTION}))
            break;
    g_free(tier.cells);
}

void summarize_part(struct draft *draft, const uint64_t *const columns[COLUMN_THREAD + 1],
                    const struct block *whole, uint32_t most_rows)
{
    struct tier tier = tier_of_events(draft, columns);
    for (const struct block *model = whole->summary; model; model = model->summary) {
        uint32_t rows = tier.draft->block->rows;
        unsigned doublings = g_bit_storage(MIN(model->rows, rows) / MAX(most_rows, 1) * 2 + 1) - 1;
        add_level(&tier, (struct merging){whole->columns[COLUMN_THREAD].dictionary_size,
                                          g_bit_storage((gulong)model->grain - 1) + doublings,
                                          rows <= most_rows ? rows / 2 : rows});
    }
    g_free(tier.cells);
}
