#include "index/query/durations.h"

#include "index/query/scan.h"

struct measurer {
    struct visitor visitor;
    unsigned worker;
    struct quantiles *quantiles;
    struct durations *by_type; /* NULL after the first pass */
    int64_t values[BLOCK_ROWS];
    uint32_t groups[BLOCK_ROWS];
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

static void measure_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct measurer *measurer = (struct measurer *)visitor;
    if (!layout_field_at(ref->layout, COLUMN_DUR) || !scan_block(scan, ref))
        return;
    uint32_t count = scan->rows.count;
    scan_gather(scan, COLUMN_DUR, (uint64_t *)measurer->values);
    for (uint32_t i = 0; i < count; i++)
        measurer->groups[i] = ref->type->index;
    quantiles_add(measurer->quantiles, measurer->worker, measurer->groups, measurer->values, count);
    if (!measurer->by_type)
        return;
    struct durations *durations = &measurer->by_type[ref->type->index];
    int64_t total = durations->total;
    for (uint32_t i = 0; i < count; i++) {
        durations->bars[duration_bar_of(measurer->values[i])]++;
        total = saturating_add(total, measurer->values[i]);
    }
    durations->total = total;
}

static void fold_in(struct durations *sums, const struct durations *by_type, unsigned type_count)
{
    for (unsigned type = 0; by_type && type < type_count; type++) {
        sums[type].total = saturating_add(sums[type].total, by_type[type].total);
        for (unsigned bar = 0; bar < DURATION_BARS; bar++)
            sums[type].bars[bar] += by_type[type].bars[bar];
    }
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
    unsigned type_count = snapshot->types->len;
    g_autoptr(Quantiles) quantiles = quantiles_new();
    g_autofree struct durations *sums = g_new0(struct durations, type_count);
    g_autofree struct measurer *measurers = g_new(struct measurer, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        measurers[i].visitor.visit = measure_block;
        measurers[i].worker = i;
        measurers[i].quantiles = quantiles;
        measurers[i].by_type = g_new0(struct durations, type_count);
    }
    do {
        bool is_whole = scan_in_parallel(snapshot, selection, EACH_VISITOR(measurers), progress);
        for (unsigned i = 0; i < MOST_WORKERS; i++) {
            fold_in(sums, measurers[i].by_type, type_count);
            g_clear_pointer(&measurers[i].by_type, g_free);
        }
        if (!is_whole)
            return NULL;
    } while (quantiles_next_pass(quantiles));
    GArray *found = g_array_new(false, false, sizeof(struct durations));
    for (unsigned type = 0; type < type_count; type++) {
        sums[type].type = snapshot->types->pdata[type];
        sums[type].distribution = quantiles_of(quantiles, type);
        if (sums[type].distribution.max > 0)
            g_array_append_val(found, sums[type]);
    }
    g_array_sort(found, compare_telling);
    return found;
}
