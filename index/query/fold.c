#include "index/query/fold.h"

#include "index/query/period.h"

enum {
    SAMPLED_STARTS = 4096,
    /* The first event is put this part of the way along its strip, so that its like do not wrap. */
    LEAD_PARTS = 4
};

struct folder {
    const struct fold_question *question;
    struct scan *scan;
    struct spans *spans;
    struct progress *progress;
    struct fold *fold;
};

/* How well a type shows the lane's beat. */
struct beat {
    const struct event_type *type;
    int64_t period, first_ts;
    bool is_work;
    unsigned starts;
};

unsigned folding_strip(const struct folding *folding, int64_t ts)
{
    int64_t strip = (ts - folding->origin) / folding->period / folding->periods_per_strip;
    return (unsigned)CLAMP(strip, 0, (int64_t)folding->strips - 1);
}

unsigned folding_column(const struct folding *folding, int64_t ts)
{
    const struct axis phases = {0, folding->period, folding->columns};
    return axis_column(&phases, (ts - folding->origin) % folding->period);
}

int64_t folding_time(const struct folding *folding, unsigned strip, unsigned column)
{
    const struct axis phases = {0, folding->period, folding->columns};
    return folding->origin + strip * folding->periods_per_strip * folding->period +
           (axis_time(&phases, column) + axis_time(&phases, column + 1) - 1) / 2;
}

static bool load(const struct folder *folder, const struct block_ref *ref)
{
    const struct fold_question *question = folder->question;
    return !progress_is_cancelled(folder->progress) &&
           gauge_load_spans(question->gauge, folder->spans, folder->scan, ref, question->from,
                            question->to);
}

static bool is_folded(const struct folder *folder, uint32_t row)
{
    return folder->spans->state[row] != STATE_NONE &&
           folder->spans->ts[row] >= folder->question->from;
}

static int64_t busy_time(const struct spans *spans, uint32_t row)
{
    return spans->state[row] == STATE_WAITING ? 0 : MAX(spans->dur[row], 0);
}

static struct beat beat_of(const struct folder *folder, const struct event_type *type)
{
    struct beat beat = {type, .first_ts = folder->question->from};
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int64_t));
    for (unsigned i = 0; i < type->blocks->len && starts->len < SAMPLED_STARTS; i++) {
        uint32_t count = load(folder, type->blocks->pdata[i]) ? folder->spans->count : 0;
        for (uint32_t row = 0; row < count && starts->len < SAMPLED_STARTS; row++) {
            if (is_folded(folder, row)) {
                g_array_append_val(starts, folder->spans->ts[row]);
                beat.is_work |= busy_time(folder->spans, row) > 0;
            }
        }
    }
    g_array_sort(starts, compare_moments);
    beat.starts = starts->len;
    beat.period = period_of(starts);
    if (starts->len > 0)
        beat.first_ts = g_array_index(starts, int64_t, 0);
    return beat;
}

/* A profiler's samples are steady too, but that is the profiler's beat. */
static int rank(const struct beat *beat)
{
    return beat->period == 0 ? 0 : beat->type->meaning->is_sample ? 1 : 2 + beat->is_work;
}

static struct beat find_beat(const struct folder *folder)
{
    const GPtrArray *types = folder->scan->snapshot->types;
    struct beat best = {.first_ts = folder->question->from};
    for (unsigned i = 0; i < types->len; i++) {
        struct beat beat = beat_of(folder, types->pdata[i]);
        if (rank(&beat) > rank(&best) || (rank(&beat) == rank(&best) && beat.starts > best.starts))
            best = beat;
    }
    return best;
}

static struct folding lay_out(const struct fold_question *question, const struct beat *beat)
{
    int64_t length = question->to - question->from;
    int64_t period = question->period ? question->period : beat->period;
    if (!period)
        period = length / MAX(question->most_strips - 1, 1) + 1;
    period = MAX(MIN(period, MIN(length, DUR_GREATEST)), (int64_t)question->columns);
    int64_t lead = (beat->first_ts - question->from + period - period / LEAD_PARTS) % period;
    struct folding folding = {.origin = question->from + (lead ? lead - period : 0),
                              .period = period,
                              .columns = question->columns};
    folding.periods = (question->to - folding.origin - 1) / period + 1;
    folding.periods_per_strip = (folding.periods - 1) / question->most_strips + 1;
    folding.strips = (unsigned)((folding.periods - 1) / folding.periods_per_strip + 1);
    return folding;
}

struct fold_cell *fold_cell_at(const struct fold *fold, int64_t ts)
{
    const struct folding *folding = &fold->folding;
    return &fold->cells[folding_strip(folding, ts) * folding->columns +
                        folding_column(folding, ts)];
}

static void keep_longer(struct fold_cell *cell, const struct fold_cell *event)
{
    if (event->dur > cell->dur) {
        cell->ts = event->ts;
        cell->dur = event->dur;
        cell->feedlet = event->feedlet;
    }
}

/* Paints the part of an event that lies within one period, and returns where that ends. */
static int64_t paint_period(struct fold *fold, const struct fold_cell *event, int64_t from,
                            int64_t to)
{
    const struct folding *folding = &fold->folding;
    int64_t end = MIN(to, from + folding->period - (from - folding->origin) % folding->period);
    struct fold_cell *last = fold_cell_at(fold, end - 1);
    for (struct fold_cell *cell = fold_cell_at(fold, from); cell <= last; cell++) {
        if (event->dur > folding->period)
            cell->is_crossed = true;
        else
            keep_longer(cell, event);
    }
    return end;
}

static void paint(struct fold *fold, const struct fold_cell *event, int64_t range_end)
{
    const struct folding *folding = &fold->folding;
    struct fold_cell *first = fold_cell_at(fold, event->ts);
    first->starts++;
    fold->longest.starts++;
    keep_longer(first, event);
    keep_longer(&fold->longest, event);
    int64_t end = MIN(event->ts + event->dur, range_end);
    for (int64_t at = event->ts; at < end;) {
        int64_t reached = paint_period(fold, event, at, end);
        /* One whole period crosses all of its strip, so the strip's other periods add nothing. */
        at = reached - at == folding->period
                 ? folding->origin + (folding_strip(folding, at) + 1) * folding->periods_per_strip *
                                         folding->period
                 : reached;
    }
}

static void fold_block(const struct folder *folder, const struct block_ref *ref)
{
    const struct spans *spans = folder->spans;
    uint32_t count = load(folder, ref) ? spans->count : 0;
    for (uint32_t row = 0; row < count; row++) {
        struct fold_cell event = {.ts = spans->ts[row],
                                  .dur = busy_time(spans, row),
                                  .feedlet = spans->feedlet_of_code[spans->thread_code[row]]};
        if (is_folded(folder, row))
            paint(folder->fold, &event, folder->question->to);
    }
}

struct fold *fold_compute(const struct snapshot *snapshot, const struct selection *selection,
                          const struct fold_question *question, struct progress *progress)
{
    g_autoptr(Scan) scan = scan_new(snapshot, selection);
    g_autofree struct spans *spans = g_new(struct spans, 1);
    struct fold *fold = g_new(struct fold, 1);
    struct folder folder = {question, scan, spans, progress, fold};
    struct beat beat = find_beat(&folder);
    *fold =
        (struct fold){lay_out(question, &beat), !question->period && beat.period ? beat.type : NULL,
                      .longest = {.dur = -1}};
    size_t count = (size_t)fold->folding.strips * question->columns;
    fold->cells = g_new(struct fold_cell, count);
    for (size_t i = 0; i < count; i++)
        fold->cells[i] = (struct fold_cell){.dur = -1};
    for (unsigned i = 0; i < snapshot->block_count; i++)
        fold_block(&folder, &snapshot->blocks[i]);
    if (progress_is_cancelled(progress))
        g_clear_pointer(&fold, fold_free);
    return fold;
}

void fold_free(struct fold *fold)
{
    g_free(fold->cells);
    g_free(fold);
}
