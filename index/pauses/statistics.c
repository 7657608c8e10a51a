#include "index/pauses/statistics.h"

#include "index/pauses/accounts.h"
#include "index/pauses/percentiles.h"
#include "index/query/durations.h"
#include "index/workers.h"
#include "parser/id_table.h"

#include <math.h>

enum {
    BARS_UNDER_A_MICROSECOND = 10
};

struct tally {
    struct pause_statistics *statistics;
    struct id_table number_by_name; /* its place in statistics->by_name + 1 */
    unsigned details;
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

static struct pause_totals empty_totals(const char *name)
{
    struct pause_totals totals = {.name = name};
    for (unsigned figure = 0; figure <= LAST_PHASE; figure++)
        totals.sums[figure] = FIGURE_NONE;
    return totals;
}

static struct pause_totals *totals_named(struct tally *tally, const char *name)
{
    GArray *by_name = tally->statistics->by_name;
    uint32_t number = id_table_get(&tally->number_by_name, (uintptr_t)name, 0);
    if (!number) {
        struct pause_totals totals = empty_totals(name);
        number = g_array_append_val(by_name, totals)->len;
        id_table_set(&tally->number_by_name, (uintptr_t)name, 0, number);
    }
    return &g_array_index(by_name, struct pause_totals, number - 1);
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

static void add_pause(struct tally *tally, const struct pause *pause)
{
    add_to_totals(totals_named(tally, pause->name), pause);
    add_by_length(tally, pause);
    add_to_burst(tally, pause);
    if (tally->details & PAUSE_UTILIZATION)
        utilization_add(&tally->utilization, pause->ts, pause_end(pause));
    tally->unknown_gaps +=
        pause->is_time_approximate && pause->figures[FIGURE_SINCE_LAST] == FIGURE_NONE;
}

static void finish_totals(struct pause_statistics *statistics)
{
    statistics->all = empty_totals(NULL);
    for (unsigned i = 0; i < statistics->by_name->len; i++)
        merge_totals(&statistics->all, &g_array_index(statistics->by_name, struct pause_totals, i));
    g_array_sort(statistics->by_name, compare_totals);
    keep_first(statistics->longest, compare_pauses);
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

static struct pause_statistics *add_up(const struct pause_query *query, unsigned details)
{
    struct pause_statistics *statistics = g_new(struct pause_statistics, 1);
    *statistics = (struct pause_statistics){
        .by_name = g_array_new(false, false, sizeof(struct pause_totals)),
        .longest = g_array_new(false, false, sizeof(struct pause)),
        .bursts = g_array_new(false, false, sizeof(struct pause_burst)),
        .utilization = g_array_new(false, false, sizeof(struct utilization_point))};
    struct tally tally = {statistics, .details = details, .shortest_listed = -1};
    utilization_init(&tally.utilization);
    g_autoptr(PauseReader) reader = pause_reader_new(query);
    for (const struct pause *pause; (pause = pause_reader_next(reader));)
        add_pause(&tally, pause);
    finish_totals(statistics);
    take_timing(&tally, query);
    id_table_clear(&tally.number_by_name);
    utilization_clear(&tally.utilization);
    return statistics;
}

/* Percentiles take as long as all the rest, so they have a worker to themselves. */
struct share {
    const struct pause_query *query;
    unsigned details;
    struct pause_statistics *statistics;
    struct pause_percentiles *percentiles;
};

static gpointer work_out(gpointer pointer)
{
    struct share *share = pointer;
    if (share->details == PAUSE_PERCENTILES)
        share->percentiles = pause_percentiles_new(share->query);
    else
        share->statistics = add_up(share->query, share->details);
    return NULL;
}

struct pause_statistics *pause_statistics_some(const struct pause_query *query, unsigned details)
{
    struct share shares[] = {{query, .details = details & ~(unsigned)PAUSE_PERCENTILES},
                             {query, .details = PAUSE_PERCENTILES}};
    workers_run(details & PAUSE_PERCENTILES ? 2 : 1, work_out, shares, sizeof *shares);
    g_autoptr(PausePercentiles) percentiles = shares[1].percentiles;
    if (percentiles)
        pause_percentiles_apply(percentiles, shares[0].statistics);
    return shares[0].statistics;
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
