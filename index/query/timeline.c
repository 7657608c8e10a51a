#include "index/query/timeline.h"

#include "index/query/spans.h"
#include "parser/hot.h"

struct painter {
    struct visitor visitor;
    const struct timeline_question *question;
    struct timeline_cell *cells; /* NULL until it is given a block */
    struct spans *spans;
};

/* One row, in columns. */
struct stroke {
    double start, end;
    float events, covered;
    enum state state;
};

HOT_INLINE void paint_wide(struct timeline_cell *lane, unsigned columns,
                           const struct stroke *stroke)
{
    double per_column = 1 / (stroke->end - stroke->start);
    double left = MAX(stroke->start, 0);
    double end = MIN(stroke->end, columns);
    int column = (int)left;
    while (left < end) {
        float share = (float)((MIN(end, column + 1) - left) * per_column);
        lane[column].covered[stroke->state] += share * stroke->covered;
        if (stroke->covered == 0)
            lane[column].instants[stroke->state] += share * stroke->events;
        left = ++column;
    }
}

VECTORIZED static void paint_spans(struct painter *painter, const uint16_t *lane_of_code)
{
    const struct spans *spans = painter->spans;
    const struct axis axis = painter->question->axis;
    const double scale = axis_columns_per_nanosecond(&axis);
    const double last_place = nextafter(axis.columns, 0);
    for (uint32_t i = 0; i < spans->count; i++) {
        unsigned lane = lane_of_code[spans->thread_code[i]];
        int64_t dur = MAX(spans->dur[i], 0);
        if (lane == LANE_NOT_SHOWN || spans->ts[i] + dur < axis.from)
            continue;
        struct timeline_cell *cells = painter->cells + (size_t)lane * axis.columns;
        double start = MIN((double)(spans->ts[i] - axis.from) * scale, last_place);
        double end = start + (double)dur * scale;
        float events = spans->is_summary ? (float)spans->events[i] : 1;
        float covered = (float)((double)(spans->is_summary ? spans->busy[i] : dur) * scale);
        if (G_LIKELY(start >= 0 && end < (int)start + 1)) {
            struct timeline_cell *cell = &cells[(int)start];
            if (covered > 0)
                cell->covered[spans->state[i]] += covered;
            else
                cell->instants[spans->state[i]] += events;
        } else {
            paint_wide(cells, axis.columns,
                       &(struct stroke){start, end, events, covered, spans->state[i]});
        }
    }
}

static size_t cell_count(const struct timeline_question *question)
{
    return (size_t)question->lane_count * question->axis.columns;
}

static void paint_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct painter *painter = (struct painter *)visitor;
    const struct timeline_question *question = painter->question;
    const struct axis *axis = &question->axis;
    if (!painter->spans) {
        painter->spans = g_new(struct spans, 1);
        painter->cells = g_new0(struct timeline_cell, cell_count(question));
    }
    int64_t grain = MAX((axis->to - axis->from) / axis->columns, 1);
    if (!spans_load(painter->spans, scan, ref, axis->from, axis->to, grain))
        return;
    uint16_t lane_of_code[BLOCK_ROWS];
    for (uint32_t code = 0; code < painter->spans->code_count; code++) {
        uint32_t feedlet = painter->spans->feedlet_of_code[code];
        if (feedlet == FEEDLET_NOT_SELECTED)
            lane_of_code[code] = LANE_NOT_SHOWN;
        else
            lane_of_code[code] = question->lane_of_feedlet[feedlet];
    }
    paint_spans(painter, lane_of_code);
}

VECTORIZED static void add_cells(struct timeline_cell *restrict sums,
                                 const struct timeline_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (enum state state = 0; state < STATE_COUNT; state++) {
            sums[i].instants[state] += cells[i].instants[state];
            sums[i].covered[state] += cells[i].covered[state];
        }
    }
}

struct timeline *timeline_compute(const struct snapshot *snapshot,
                                  const struct selection *selection,
                                  const struct timeline_question *question,
                                  struct progress *progress)
{
    struct painter painters[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        painters[i] = (struct painter){.visitor = {paint_block}, .question = question};
    bool is_whole = scan_in_parallel(snapshot, selection, EACH_VISITOR(painters), progress);
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline =
        (struct timeline){question->axis, g_new0(struct timeline_cell, cell_count(question))};
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        if (painters[i].cells)
            add_cells(timeline->cells, painters[i].cells, cell_count(question));
        g_free(painters[i].cells);
        g_free(painters[i].spans);
    }
    if (!is_whole)
        g_clear_pointer(&timeline, timeline_free);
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
