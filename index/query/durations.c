#include "index/query/durations.h"

#include "index/query/block_durations.h"
#include "index/workers.h"

enum {
    /* The largest types have their brief durations counted by value, which is quicker. */
    FEWEST_COUNTED = 4 * BRIEF_NANOSECONDS,
    MOST_COUNTED_TYPES = 32
};

/* What is known of one type. Each worker has a share of the arrays. */
struct measure {
    struct quantiles *quantiles; /* with one group */
    bool is_done;
    int64_t brief_limit;    /* BRIEF_NANOSECONDS or 0 */
    uint64_t *brief_counts; /* by worker, and then by duration */
    struct durations shares[MOST_WORKERS];
};

struct measurer {
    struct visitor visitor;
    unsigned worker;
    bool is_first_pass;
    uint64_t threads;         /* feedlets_hash() */
    struct measure *measures; /* by type */
    int64_t values[BLOCK_ROWS];
};

#define DECADE(unit) INT64_C(1) * (unit), INT64_C(2) * (unit), INT64_C(5) * (unit)
#define THREE_DECADES(unit) DECADE(unit), DECADE(10 * (unit)), DECADE(100 * (unit))

static const int64_t bar_starts[DURATION_BARS + 1] = {0,
                                                      THREE_DECADES(1),
                                                      THREE_DECADES(1000),
                                                      THREE_DECADES(1000000),
                                                      THREE_DECADES(INT64_C(1000000000)),
                                                      THREE_DECADES(INT64_C(1000000000000)),
                                                      THREE_DECADES(INT64_C(1000000000000000)),
                                                      DECADE(INT64_C(1000000000000000000))};

int64_t duration_bar_start(unsigned bar)
{
    return bar_starts[bar];
}

/* There are about 0.9 bars a bit, which gives a guess that is at most two too low. */
unsigned duration_bar_of(int64_t dur)
{
    if (dur <= 0)
        return 0;
    unsigned bar = (63 - (unsigned)__builtin_clzll((uint64_t)dur)) * 231 / 256;
    bar += dur >= bar_starts[bar + 1];
    return bar + (dur >= bar_starts[bar + 1]);
}

static void add_durations(struct durations *durations, int64_t dur, uint64_t times)
{
    durations->bars[duration_bar_of(dur)] += times;
    durations->total = saturating_add(durations->total, dur * (int64_t)times);
}

static bool needs_again(const struct measure *measure, const struct block *block)
{
    const struct packed *bounds = &block->columns[COLUMN_DUR].values;
    int64_t least = bounds->least < 0 ? bounds->least : MAX(bounds->least, measure->brief_limit);
    return quantiles_may_want(measure->quantiles, least, bounds->greatest);
}

static void add_briefs(const struct measure *measure, unsigned worker,
                       const struct block_durations *block)
{
    for (const struct brief *at = block->briefs; at < block->briefs + block->brief_count; at++)
        measure->brief_counts[worker * BRIEF_NANOSECONDS + at->dur] += at->times;
}

static void measure_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    static uint32_t only_group[BLOCK_ROWS];
    struct measurer *measurer = (struct measurer *)visitor;
    struct measure *measure = &measurer->measures[ref->type->index];
    bool is_first = measurer->is_first_pass;
    if (measure->is_done || (!is_first && !needs_again(measure, ref->block)))
        return;
    g_autoptr(GBytes) bytes =
        block_durations_get(scan, ref, measurer->threads, measure->brief_limit > 0);
    if (!bytes)
        return;
    const struct block_durations *block = g_bytes_get_data(bytes, NULL);
    if (is_first)
        add_briefs(measure, measurer->worker, block);
    if (block->other_count == 0)
        return;
    block_durations_unpack_others(block, measurer->values);
    quantiles_add(measure->quantiles, measurer->worker, only_group, measurer->values,
                  block->other_count);
    for (uint32_t i = 0; is_first && i < block->other_count; i++)
        add_durations(&measure->shares[measurer->worker], measurer->values[i], 1);
}

/* Adds the brief durations, which takes the place of reading them. */
static void end_pass(struct measure *measure, bool is_first)
{
    for (int64_t dur = 0; dur < measure->brief_limit; dur++) {
        uint64_t times = 0;
        for (int64_t worker = 0; worker < MOST_WORKERS; worker++)
            times += measure->brief_counts[worker * BRIEF_NANOSECONDS + dur];
        if (times > 0)
            quantiles_add_repeated(measure->quantiles, 0, 0, dur, times);
        if (times > 0 && is_first)
            add_durations(&measure->shares[0], dur, times);
    }
    measure->is_done = !quantiles_next_pass(measure->quantiles);
}

static void measure_clear(struct measure *measure)
{
    g_clear_pointer(&measure->quantiles, quantiles_free);
    g_free(measure->brief_counts);
}

static GArray *start_measures(const struct snapshot *snapshot)
{
    GArray *measures = g_array_new(false, true, sizeof(struct measure));
    g_array_set_clear_func(measures, (GDestroyNotify)measure_clear);
    g_array_set_size(measures, snapshot->types->len);
    for (unsigned i = 0; i < measures->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        struct measure *measure = &g_array_index(measures, struct measure, i);
        measure->is_done = type->blocks->len == 0;
        measure->quantiles = measure->is_done ? NULL : quantiles_new();
        if (type->count < MAX(snapshot->event_count / MOST_COUNTED_TYPES, FEWEST_COUNTED))
            continue;
        measure->brief_limit = BRIEF_NANOSECONDS;
        measure->brief_counts = g_new0(uint64_t, (size_t)MOST_WORKERS * BRIEF_NANOSECONDS);
    }
    return measures;
}

/* False if it was cancelled. */
static bool measure_all(GArray *measures, const struct snapshot *snapshot,
                        const struct selection *selection, struct progress *progress)
{
    struct measure *all = &g_array_index(measures, struct measure, 0);
    g_autofree struct measurer *measurers = g_new(struct measurer, MOST_WORKERS);
    uint64_t threads = feedlets_hash(selection);
    for (bool is_first = true, is_done = false; !is_done; is_first = false) {
        for (unsigned i = 0; i < MOST_WORKERS; i++) {
            measurers[i].visitor.visit = measure_block;
            measurers[i].worker = i;
            measurers[i].is_first_pass = is_first;
            measurers[i].threads = threads;
            measurers[i].measures = all;
        }
        if (!scan_in_parallel(snapshot, selection, EACH_VISITOR(measurers), progress))
            return false;
        is_done = true;
        for (unsigned i = 0; i < measures->len; i++) {
            if (!all[i].is_done)
                end_pass(&all[i], is_first);
            is_done &= all[i].is_done;
        }
    }
    return true;
}

static struct durations sum_shares(const struct measure *measure, const struct event_type *type)
{
    struct durations sum = {.type = type};
    if (measure->quantiles)
        sum.distribution = quantiles_of(measure->quantiles, 0);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        sum.total = saturating_add(sum.total, measure->shares[i].total);
        for (unsigned bar = 0; bar < DURATION_BARS; bar++)
            sum.bars[bar] += measure->shares[i].bars[bar];
    }
    return sum;
}

/* Waiting for work is usually the largest total and the least interesting. */
static int compare_telling(gconstpointer left, gconstpointer right)
{
    const struct durations *one = left;
    const struct durations *other = right;
    int idleness = (one->type->meaning->state == STATE_WAITING) -
                   (other->type->meaning->state == STATE_WAITING);
    return idleness ? idleness : (one->total < other->total) - (one->total > other->total);
}

GArray *durations_compute(const struct snapshot *snapshot, const struct selection *selection,
                          struct progress *progress)
{
    g_autoptr(GArray) measures = start_measures(snapshot);
    if (!measure_all(measures, snapshot, selection, progress))
        return NULL;
    GArray *found = g_array_new(false, false, sizeof(struct durations));
    for (unsigned i = 0; i < measures->len; i++) {
        struct durations durations =
            sum_shares(&g_array_index(measures, struct measure, i), snapshot->types->pdata[i]);
        if (durations.distribution.max > 0)
            g_array_append_val(found, durations);
    }
    g_array_sort(found, compare_telling);
    return found;
}
