#include "index/query/timeline.h"

#include "index/query/spans.h"
#include "index/workers.h"
#include "parser/hot.h"

/* Merged rows share their instants among columns, so those are counted in parts. */
#define PARTS_PER_INSTANT 65536

enum measure {
    MEASURE_NANOSECONDS,
    MEASURE_INSTANT_PARTS,
    MEASURE_COUNT
};

/* A cell in the making. Whole numbers add up faster, and to the same sum in any order. */
struct tally {
    uint64_t amounts[MEASURE_COUNT];
};

/* Tallies go by column, state and lane. A spare column and lane take what is not shown. */
struct painter {
    struct visitor visitor;
    const struct timeline_question *question;
    const int64_t *edges;  /* where each column starts; the spare one ends where it starts */
    struct tally *tallies; /* NULL until it is given a block */
    struct spans *spans;
    uint16_t *lane_of_code;
};

static size_t tallies_per_state(const struct timeline_question *question)
{
    return (size_t)question->lane_count + 1;
}

static size_t tallies_per_column(const struct timeline_question *question)
{
    return STATE_COUNT * tallies_per_state(question);
}

/* What a row adds to the columns that it touches, all told. */
struct weight {
    enum measure measure;
    int64_t amount;
};

HOT_INLINE struct weight weight_of(const struct spans *spans, bool is_summary, uint32_t row)
{
    int64_t busy = is_summary ? spans->busy[row] : spans->dur[row];
    if (busy > 0)
        return (struct weight){MEASURE_NANOSECONDS, busy};
    return (struct weight){MEASURE_INSTANT_PARTS,
                           (is_summary ? spans->events[row] : 1) * PARTS_PER_INSTANT};
}

/* How much of that falls in `part` of the row's duration. */
HOT_INLINE int64_t share_of(struct weight weight, bool is_summary, int64_t part, int64_t dur)
{
    return is_summary ? (int64_t)((double)weight.amount * (double)part / (double)MAX(dur, 1))
                      : part;
}

/* For a row that starts in `column` or before the axis. `tally` is its own in that column. */
static void paint_wide(const struct painter *painter, uint32_t row, unsigned column,
                       struct tally *tally)
{
    const struct spans *spans = painter->spans;
    const int64_t *edges = painter->edges;
    struct weight weight = weight_of(spans, spans->is_summary, row);
    int64_t end = MIN(spans->ts[row] + spans->dur[row], painter->question->axis.to);
    for (; edges[column] < end; column++, tally += tallies_per_column(painter->question)) {
        int64_t part = MIN(end, edges[column + 1]) - MAX(spans->ts[row], edges[column]);
        tally->amounts[weight.measure] +=
            (uint64_t)share_of(weight, spans->is_summary, part, spans->dur[row]);
    }
}

/*
 * Paints the rows from `row` on that start in the column, and returns the next. Merged rows reach
 * into the following column too often, and too irregularly, for a branch to pay.
 */
HOT_INLINE uint32_t paint_column(const struct painter *painter, bool is_summary, unsigned column,
                                 uint32_t row)
{
    const struct spans *spans = painter->spans;
    const size_t per_state = tallies_per_state(painter->question);
    const size_t per_column = tallies_per_column(painter->question);
    struct tally *const tallies = painter->tallies + column * per_column;
    const uint16_t *lane_of_code = painter->lane_of_code;
    const int64_t edge = painter->edges[column + 1];
    const int64_t next_edge = painter->edges[column + 2];
    for (const uint32_t count = spans->count; row < count && spans->ts[row] < edge; row++) {
        struct tally *tally =
            &tallies[spans->state[row] * per_state + lane_of_code[spans->thread_code[row]]];
        int64_t dur = spans->dur[row];
        int64_t end = spans->ts[row] + dur;
        struct weight weight = weight_of(spans, is_summary, row);
        if (!is_summary && G_LIKELY(end <= edge)) {
            tally->amounts[weight.measure] += (uint64_t)weight.amount;
        } else if (G_LIKELY(end <= next_edge)) {
            int64_t later = share_of(weight, is_summary, MAX(end - edge, 0), dur);
            tally->amounts[weight.measure] += (uint64_t)(weight.amount - later);
            tally[per_column].amounts[weight.measure] += (uint64_t)later;
        } else {
            paint_wide(painter, row, column, tally);
        }
    }
    return row;
}

static void paint_spans(const struct painter *painter)
{
    const struct spans *spans = painter->spans;
    const struct axis *axis = &painter->question->axis;
    uint32_t row = 0;
    for (; row < spans->count && spans->ts[row] < axis->from; row++)
        if (spans->ts[row] + spans->dur[row] > axis->from)
            paint_wide(painter, row, 0,
                       &painter->tallies[spans->state[row] * tallies_per_state(painter->question) +
                                         painter->lane_of_code[spans->thread_code[row]]]);
    unsigned column = row < spans->count ? MAX(axis_column(axis, spans->ts[row]), 1) - 1 : 0;
    for (; row < spans->count && column < axis->columns; column++)
        row = spans->is_summary ? paint_column(painter, true, column, row)
                                : paint_column(painter, false, column, row);
}

static void paint_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct painter *painter = (struct painter *)visitor;
    const struct timeline_question *question = painter->question;
    const struct axis *axis = &question->axis;
    if (!painter->spans) {
        painter->spans = g_new(struct spans, 1);
        painter->lane_of_code = g_new(uint16_t, BLOCK_ROWS);
        painter->tallies = g_new0(struct tally, (axis->columns + 1) * tallies_per_column(question));
    }
    int64_t grain = MAX((axis->to - axis->from) / axis->columns, 1);
    if (!spans_load(painter->spans, scan, ref, axis->from, axis->to, grain))
        return;
    unsigned first_lane = question->lane_count;
    for (uint32_t code = 0; code < painter->spans->code_count; code++) {
        uint32_t feedlet = painter->spans->feedlet_of_code[code];
        unsigned lane =
            feedlet == FEEDLET_NOT_SELECTED ? LANE_NOT_SHOWN : question->lane_of_feedlet[feedlet];
        painter->lane_of_code[code] = (uint16_t)MIN(lane, question->lane_count);
        first_lane = MIN(first_lane, lane);
    }
    if (first_lane < question->lane_count)
        paint_spans(painter);
}

static float sum_tallies(const struct painter *painters, size_t place, enum measure measure)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        sum += painters[i].tallies ? painters[i].tallies[place].amounts[measure] : 0;
    return (float)sum;
}

static void fill_column(struct timeline *timeline, const struct painter *painters, unsigned column)
{
    const struct timeline_question *question = painters->question;
    float width = (float)(painters->edges[column + 1] - painters->edges[column]);
    for (enum state state = 0; state < STATE_COUNT; state++) {
        size_t place = column * tallies_per_column(question) + state * tallies_per_state(question);
        for (size_t lane = 0; lane < question->lane_count; lane++, place++) {
            struct timeline_cell *cell = &timeline->cells[lane * question->axis.columns + column];
            cell->instants[state] =
                sum_tallies(painters, place, MEASURE_INSTANT_PARTS) / PARTS_PER_INSTANT;
            /* A column that is narrower than a nanosecond can lie within that of the one before. */
            cell->covered[state] = width > 0
                                       ? sum_tallies(painters, place, MEASURE_NANOSECONDS) / width
                                       : cell[-1].covered[state];
        }
    }
}

struct timeline *timeline_compute(const struct snapshot *snapshot,
                                  const struct selection *selection,
                                  const struct timeline_question *question,
                                  struct progress *progress)
{
    const struct axis *axis = &question->axis;
    g_autofree int64_t *edges = g_new(int64_t, axis->columns + 2);
    for (unsigned column = 0; column < axis->columns + 2; column++)
        edges[column] = column < axis->columns ? axis_time(axis, column) : axis->to;
    struct painter painters[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        painters[i] = (struct painter){{paint_block}, question, .edges = edges};
    struct timeline *timeline = NULL;
    if (scan_in_parallel(snapshot, selection, EACH_VISITOR(painters), progress)) {
        timeline = g_new(struct timeline, 1);
        timeline->cells = g_new(struct timeline_cell, (size_t)question->lane_count * axis->columns);
        for (unsigned column = 0; column < axis->columns; column++)
            fill_column(timeline, painters, column);
    }
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        g_free(painters[i].tallies);
        g_free(painters[i].lane_of_code);
        g_free(painters[i].spans);
    }
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    g_free(timeline->cells);
    g_free(timeline);
}

static bool has_work(const struct timeline_cell *cell)
{
    return cell->instants[STATE_RUNNING] > 0 || cell->instants[STATE_EVENT] > 0 ||
           cell->covered[STATE_RUNNING] > 0 ||
           (cell->covered[STATE_EVENT] > 0 &&
            cell->covered[STATE_EVENT] < cell->covered[STATE_WAITING]);
}

enum state timeline_cell_state(const struct timeline_cell *cell, unsigned thread_count)
{
    static const float weights[STATE_COUNT] = {
        [STATE_EVENT] = 0.05F,  [STATE_NATIVE] = 0.4F, [STATE_RUNNING] = 1,
        [STATE_WAITING] = 0.4F, [STATE_IO] = 1.2F,     [STATE_BLOCKED] = 4};
    /* A sample stands for the part of the column that no recorded wait accounts for. */
    float waits =
        cell->covered[STATE_WAITING] + cell->covered[STATE_IO] + cell->covered[STATE_BLOCKED];
    float unexplained = CLAMP(1 - waits / (float)thread_count, 0.1F, 1);
    float instants = 0;
    for (enum state state = STATE_NATIVE; state < STATE_COUNT; state++)
        instants += cell->instants[state];
    float per_instant = unexplained * (float)thread_count / MAX(instants, (float)thread_count);
    enum state best = STATE_NONE;
    float best_score = 0;
    for (enum state state = STATE_EVENT; state < STATE_COUNT; state++) {
        float share = cell->covered[state] + cell->instants[state] * per_instant;
        float score = weights[state] * MIN(share, (float)thread_count);
        if (score > best_score) {
            best = state;
            best_score = score;
        }
    }
    return best == STATE_WAITING && has_work(cell) ? STATE_EVENT : best;
}
