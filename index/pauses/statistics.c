#include "index/pauses/statistics.h"

#include "index/pauses/accounts.h"
#include "index/query/durations.h"
#include "parser/id_table.h"

#include <math.h>

enum {
    /* Place 0 of the totals is all pauses. Each place has two groups of quantiles. */
    GROUPS_PER_PLACE = 2,
    BUFFERED_VALUES = 1024,
    BARS_UNDER_A_MICROSECOND = 10
};

struct tally {
    struct pause_statistics *statistics;
    GArray *totals;
    struct id_table place_by_name;
    struct quantiles *quantiles;
    unsigned details;
    uint32_t groups[BUFFERED_VALUES];
    int64_t values[BUFFERED_VALUES];
    unsigned buffered;
    int64_t shortest_listed;
    struct utilization utilization;
    struct pause_burst burst;
    int64_t longest_in_burst;
    uint64_t unknown_gaps;
};

int64_t pause_bucket_start(unsigned bucket)
{
    return bucket == 0 ? 0 : duration_bar_start(bucket - 1 + BARS_UNDER_A_MICROSECOND);
}

static unsigned bucket_of(int64_t total)
{
    unsigned bar = duration_bar_of(total);
    return MIN(MAX(bar + 1, BARS_UNDER_A_MICROSECOND) - BARS_UNDER_A_MICROSECOND,
               PAUSE_BUCKETS - 1);
}

static uint32_t add_place(struct tally *tally, const char *name)
{
    struct pause_totals totals = {.name = name};
    for (unsigned figure = 0; figure <= LAST_PHASE; figure++)
        totals.sums[figure] = FIGURE_NONE;
    return g_array_append_val(tally->totals, totals)->len - 1;
}

static struct pause_totals *totals_at(const struct tally *tally, uint32_t place)
{
    return &g_array_index(tally->totals, struct pause_totals, place);
}

static uint32_t find_place(struct tally *tally, const char *name)
{
    uint32_t place = id_table_get(&tally->place_by_name, (uintptr_t)name, 0);
    if (!place) {
        place = add_place(tally, name);
        id_table_set(&tally->place_by_name, (uintptr_t)name, 0, place);
    }
    return place;
}

/* Each value counts under its name, and again among all. */
static void flush_values(struct tally *tally)
{
    quantiles_add(tally->quantiles, 0, tally->groups, tally->values, tally->buffered);
    for (unsigned i = 0; i < BUFFERED_VALUES; i++)
        tally->groups[i] %= GROUPS_PER_PLACE;
    quantiles_add(tally->quantiles, 0, tally->groups, tally->values, tally->buffered);
    tally->buffered = 0;
}

static inline void add_value(struct tally *tally, uint32_t group, int64_t value)
{
    tally->groups[tally->buffered] = group;
    tally->values[tally->buffered] = value;
    tally->buffered += value != FIGURE_NONE;
    if (tally->buffered == BUFFERED_VALUES)
        flush_values(tally);
}

static inline void add_sums(int64_t *sums, const int64_t *figures)
{
    for (unsigned figure = 0; figure <= LAST_PHASE; figure++)
        if (figures[figure] != FIGURE_NONE)
            sums[figure] = saturating_add(MAX(sums[figure], 0), figures[figure]);
}

static void add_to_totals(struct pause_totals *totals, const struct pause *pause)
{
    if (totals->count++ == 0 || pause_total(pause) > pause_total(&totals->worst))
        totals->worst = *pause;
    totals->is_lower_bound |= pause->is_lower_bound;
    totals->is_ttsp_lower_bound |= pause->is_ttsp_lower_bound;
    add_sums(totals->sums, pause->figures);
}

/* Of pauses that are equally long, the earliest is the worst. */
static void merge_totals(struct pause_totals *all, const struct pause_totals *some)
{
    int64_t lead = pause_total(&some->worst) - pause_total(&all->worst);
    if (all->count == 0 || lead > 0 || (lead == 0 && some->worst.ts < all->worst.ts))
        all->worst = some->worst;
    all->count += some->count;
    all->is_lower_bound |= some->is_lower_bound;
    all->is_ttsp_lower_bound |= some->is_ttsp_lower_bound;
    add_sums(all->sums, some->sums);
}

static int compare_falling(int64_t one, int64_t other)
{
    return (one < other) - (one > other);
}

static int compare_pauses(gconstpointer left, gconstpointer right)
{
    return compare_falling(pause_total(left), pause_total(right));
}

static int compare_bursts(gconstpointer left, gconstpointer right)
{
    return compare_falling(((const struct pause_burst *)left)->stopped,
                           ((const struct pause_burst *)right)->stopped);
}

static int compare_totals(gconstpointer left, gconstpointer right)
{
    return compare_falling(((const struct pause_totals *)left)->sums[FIGURE_TOTAL],
                           ((const struct pause_totals *)right)->sums[FIGURE_TOTAL]);
}

static void keep_first(GArray *list, GCompareFunc compare)
{
    g_array_sort(list, compare);
    g_array_set_size(list, MIN(list->len, PAUSE_LIST_LIMIT));
}

static void add_by_length(struct tally *tally, const struct pause *pause)
{
    struct pause_statistics *statistics = tally->statistics;
    int64_t total = pause->figures[FIGURE_TOTAL];
    if (total == FIGURE_NONE)
        return;
    unsigned bucket = bucket_of(total);
    statistics->bucket_counts[bucket]++;
    statistics->bucket_sums[bucket] = saturating_add(statistics->bucket_sums[bucket], total);
    GArray *longest = statistics->longest;
    if (total <= tally->shortest_listed ||
        g_array_append_vals(longest, pause, 1)->len < 2 * PAUSE_LIST_LIMIT)
        return;
    keep_first(longest, compare_pauses);
    tally->shortest_listed = pause_total(&g_array_index(longest, struct pause, longest->len - 1));
}

static void end_burst(struct tally *tally)
{
    GArray *bursts = tally->statistics->bursts;
    if (tally->burst.count >= BURST_PAUSES &&
        g_array_append_val(bursts, tally->burst)->len >= 8 * PAUSE_LIST_LIMIT)
        keep_first(bursts, compare_bursts);
}

/* The logged gap is finer than stamps are, unless pauses that are not selected lie between. */
static int64_t gap_before(const struct pause *pause, int64_t previous_end)
{
    int64_t gap = pause->ts - previous_end;
    int64_t since_last = pause->figures[FIGURE_SINCE_LAST];
    return since_last != FIGURE_NONE && gap < since_last + 2 * MILLISECOND ? since_last : gap;
}

static void add_to_burst(struct tally *tally, const struct pause *pause)
{
    struct pause_burst *burst = &tally->burst;
    if (burst->count == 0 || gap_before(pause, burst->ts + burst->dur) >= BURST_GAP) {
        end_burst(tally);
        *burst = (struct pause_burst){.ts = pause->ts};
        tally->longest_in_burst = -1;
    }
    burst->count++;
    burst->stopped = saturating_add(burst->stopped, pause_total(pause));
    burst->dur = MAX(burst->dur, pause_end(pause) - burst->ts);
    burst->name = pause_total(pause) > tally->longest_in_burst ? pause->name : burst->name;
    tally->longest_in_burst = MAX(tally->longest_in_burst, pause_total(pause));
}

static void add_pause(struct tally *tally, uint32_t place, const struct pause *pause)
{
    add_to_totals(totals_at(tally, place), pause);
    add_by_length(tally, pause);
    add_to_burst(tally, pause);
    if (tally->details & PAUSE_UTILIZATION)
        utilization_add(&tally->utilization, pause->ts, pause_end(pause));
    tally->unknown_gaps +=
        pause->is_time_approximate && pause->figures[FIGURE_SINCE_LAST] == FIGURE_NONE;
}

static void run_pass(struct tally *tally, const struct pause_query *query, bool is_first)
{
    g_autoptr(PauseReader) reader = pause_reader_of(query, is_first ? ALL_FIGURES : BASIC_FIGURES);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        uint32_t place = find_place(tally, pause->name);
        if (tally->details & PAUSE_PERCENTILES) {
            add_value(tally, place * GROUPS_PER_PLACE, pause->figures[FIGURE_TOTAL]);
            add_value(tally, place * GROUPS_PER_PLACE + 1, pause->figures[FIGURE_TTSP]);
        }
        if (is_first)
            add_pause(tally, place, pause);
    }
    flush_values(tally);
}

static void take_totals(struct tally *tally, bool has_quantiles)
{
    for (uint32_t place = 1; place < tally->totals->len; place++)
        merge_totals(totals_at(tally, 0), totals_at(tally, place));
    for (uint32_t place = 0; has_quantiles && place < tally->totals->len; place++) {
        struct pause_totals *totals = totals_at(tally, place);
        totals->totals = quantiles_of(tally->quantiles, place * GROUPS_PER_PLACE);
        totals->ttsp = quantiles_of(tally->quantiles, place * GROUPS_PER_PLACE + 1);
    }
    tally->statistics->all = *totals_at(tally, 0);
    g_array_sort(g_array_remove_index(tally->totals, 0), compare_totals);
    keep_first(tally->statistics->longest, compare_pauses);
}

/* A log's first pause has no gap before it, and needs none. */
static void take_timing(struct tally *tally, const struct pause_query *query)
{
    struct pause_statistics *statistics = tally->statistics;
    const struct jvm *jvm = &g_array_index(query->snapshot->jvms, struct jvm, query->jvm_id - 1);
    bool knows_gaps = tally->unknown_gaps <= (statistics->all.count > 1);
    int64_t from = MAX(query->selection.from, jvm->first_ts);
    int64_t to = MIN(query->selection.to, jvm->last_ts);
    statistics->span = to > from && (knows_gaps || jvm->clock != CLOCK_NONE) ? to - from : 0;
    end_burst(tally);
    keep_first(statistics->bursts, compare_bursts);
    if (!knows_gaps)
        g_array_set_size(statistics->bursts, 0);
    bool has_curve = tally->details & PAUSE_UTILIZATION && knows_gaps && statistics->all.count > 0;
    for (unsigned i = 0; has_curve && i < UTILIZATION_WINDOWS; i++)
        if (tally->utilization.points[i].window <= statistics->span)
            g_array_append_val(statistics->utilization, tally->utilization.points[i]);
}

struct pause_statistics *pause_statistics_some(const struct pause_query *query, unsigned details)
{
    struct pause_statistics *statistics = g_new(struct pause_statistics, 1);
    *statistics = (struct pause_statistics){
        .by_name = g_array_new(false, false, sizeof(struct pause_totals)),
        .longest = g_array_new(false, false, sizeof(struct pause)),
        .bursts = g_array_new(false, false, sizeof(struct pause_burst)),
        .utilization = g_array_new(false, false, sizeof(struct utilization_point))};
    g_autoptr(Quantiles) quantiles = quantiles_new();
    struct tally tally = {statistics, statistics->by_name, .quantiles = quantiles,
                          .details = details, .shortest_listed = -1};
    utilization_init(&tally.utilization);
    add_place(&tally, NULL);
    run_pass(&tally, query, true);
    bool has_quantiles = details & PAUSE_PERCENTILES;
    while (has_quantiles && !progress_is_cancelled(query->progress) &&
           quantiles_next_pass(quantiles))
        run_pass(&tally, query, false);
    id_table_clear(&tally.place_by_name);
    take_totals(&tally, has_quantiles && !progress_is_cancelled(query->progress));
    take_timing(&tally, query);
    utilization_clear(&tally.utilization);
    return statistics;
}

void pause_statistics_free(struct pause_statistics *statistics)
{
    g_array_unref(statistics->by_name);
    g_array_unref(statistics->longest);
    g_array_unref(statistics->bursts);
    g_array_unref(statistics->utilization);
    g_free(statistics);
}

double pause_share(const struct pause_statistics *statistics, const struct pause_totals *totals)
{
    if (statistics->span == 0)
        return NAN;
    return MIN((double)MAX(totals->sums[FIGURE_TOTAL], 0) / (double)statistics->span, 1);
}
