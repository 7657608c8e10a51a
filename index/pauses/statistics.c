#include "index/pauses/statistics.h"

#include "index/pauses/accounts.h"

#include <math.h>

#define MICROSECOND INT64_C(1000)

enum {
    /* Place 0 of the totals is all pauses. Each place has two groups of quantiles. */
    GROUPS_PER_PLACE = 2,
    BUFFERED_VALUES = 1024,
    /* The figures of up to this many pauses are held, so that later passes need not read them. */
    HELD_PAGES = 512,
    PAGE_PAUSES = 4096
};

struct held_page {
    uint32_t places[PAGE_PAUSES];
    int64_t values[PAGE_PAUSES][GROUPS_PER_PLACE];
};

struct tally {
    struct pause_statistics *statistics;
    GArray *totals;
    GHashTable *place_by_name;
    struct quantiles *quantiles;
    unsigned details;
    uint32_t groups[BUFFERED_VALUES];
    int64_t values[BUFFERED_VALUES];
    unsigned buffered;
    GPtrArray *held; /* struct held_page; NULL unless it has every pause so far */
    unsigned held_count;
    int64_t bucket_starts[PAUSE_BUCKETS];
    int64_t shortest_listed;
    struct utilization utilization;
    struct pause_burst burst;
    int64_t longest_in_burst;
    uint64_t unknown_gaps;
};

int64_t pause_bucket_start(unsigned bucket)
{
    return bucket == 0 ? 0 : MICROSECOND * round_step(bucket - 1);
}

static uint32_t add_place(struct tally *tally, const char *name)
{
    struct pause_totals totals = {.name = name};
    for (unsigned figure = 0; figure <= LAST_PHASE; figure++)
        totals.sums[figure] = FIGURE_NONE;
    return g_array_append_val(tally->totals, totals)->len - 1;
}

static uint32_t find_place(struct tally *tally, const char *name)
{
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(tally->place_by_name, name));
    if (!place) {
        place = add_place(tally, name);
        g_hash_table_insert(tally->place_by_name, (char *)name, GUINT_TO_POINTER(place));
    }
    return place;
}

static void flush_values(struct tally *tally)
{
    quantiles_add(tally->quantiles, 0, tally->groups, tally->values, tally->buffered);
    tally->buffered = 0;
}

static void add_values(struct tally *tally, uint32_t place, const int64_t *values)
{
    for (uint32_t i = 0; i < GROUPS_PER_PLACE; i++) {
        if (values[i] == FIGURE_NONE)
            continue;
        tally->groups[tally->buffered] = place * GROUPS_PER_PLACE + i;
        tally->values[tally->buffered++] = values[i];
        if (tally->buffered == BUFFERED_VALUES)
            flush_values(tally);
    }
}

static void hold_values(struct tally *tally, uint32_t place, const int64_t *values)
{
    if (tally->held_count == HELD_PAGES * PAGE_PAUSES)
        g_clear_pointer(&tally->held, g_ptr_array_unref);
    if (!tally->held)
        return;
    unsigned row = tally->held_count++ % PAGE_PAUSES;
    if (row == 0)
        g_ptr_array_add(tally->held, g_new(struct held_page, 1));
    struct held_page *page = tally->held->pdata[tally->held->len - 1];
    page->places[row] = place;
    memcpy(page->values[row], values, sizeof page->values[row]);
}

static void run_held_pass(struct tally *tally)
{
    for (unsigned i = 0; i < tally->held_count; i++) {
        const struct held_page *page = tally->held->pdata[i / PAGE_PAUSES];
        add_values(tally, 0, page->values[i % PAGE_PAUSES]);
        add_values(tally, page->places[i % PAGE_PAUSES], page->values[i % PAGE_PAUSES]);
    }
    flush_values(tally);
}

static void add_to_totals(struct pause_totals *totals, const struct pause *pause)
{
    if (totals->count++ == 0 || pause_total(pause) > pause_total(&totals->worst))
        totals->worst = *pause;
    totals->is_lower_bound |= pause->is_lower_bound;
    totals->is_ttsp_lower_bound |= pause->is_ttsp_lower_bound;
    for (unsigned figure = 0; figure <= LAST_PHASE; figure++)
        if (pause->figures[figure] != FIGURE_NONE)
            totals->sums[figure] =
                saturating_add(MAX(totals->sums[figure], 0), pause->figures[figure]);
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
    unsigned bucket = 0;
    for (unsigned i = 1; i < PAUSE_BUCKETS; i++)
        bucket += total >= tally->bucket_starts[i];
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
    add_to_totals(&g_array_index(tally->totals, struct pause_totals, 0), pause);
    add_to_totals(&g_array_index(tally->totals, struct pause_totals, place), pause);
    add_by_length(tally, pause);
    add_to_burst(tally, pause);
    if (tally->details & PAUSE_UTILIZATION)
        utilization_add(&tally->utilization, pause->ts, pause_end(pause));
    tally->unknown_gaps +=
        pause->is_time_approximate && pause->figures[FIGURE_SINCE_LAST] == FIGURE_NONE;
}

static void run_pass(struct tally *tally, const struct pause_query *query, bool is_first)
{
    g_autoptr(PauseReader) reader = pause_reader_new(query);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        uint32_t place = find_place(tally, pause->name);
        if (tally->details & PAUSE_PERCENTILES) {
            const int64_t values[GROUPS_PER_PLACE] = {pause->figures[FIGURE_TOTAL],
                                                      pause->figures[FIGURE_TTSP]};
            add_values(tally, 0, values);
            add_values(tally, place, values);
            hold_values(tally, place, values);
        }
        if (is_first)
            add_pause(tally, place, pause);
    }
    flush_values(tally);
}

static void take_totals(struct tally *tally, bool has_quantiles)
{
    for (uint32_t place = 0; has_quantiles && place < tally->totals->len; place++) {
        struct pause_totals *totals = &g_array_index(tally->totals, struct pause_totals, place);
        totals->totals = quantiles_of(tally->quantiles, place * GROUPS_PER_PLACE);
        totals->ttsp = quantiles_of(tally->quantiles, place * GROUPS_PER_PLACE + 1);
    }
    tally->statistics->all = g_array_index(tally->totals, struct pause_totals, 0);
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
    g_autoptr(GHashTable) place_by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(Quantiles) quantiles = quantiles_new();
    struct tally tally = {statistics,
                          statistics->by_name,
                          place_by_name,
                          quantiles,
                          details,
                          .held = g_ptr_array_new_with_free_func(g_free),
                          .shortest_listed = -1};
    for (unsigned bucket = 0; bucket < PAUSE_BUCKETS; bucket++)
        tally.bucket_starts[bucket] = pause_bucket_start(bucket);
    utilization_init(&tally.utilization);
    add_place(&tally, NULL);
    run_pass(&tally, query, true);
    bool has_quantiles = details & PAUSE_PERCENTILES;
    while (has_quantiles && !progress_is_cancelled(query->progress) &&
           quantiles_next_pass(quantiles)) {
        if (tally.held)
            run_held_pass(&tally);
        else
            run_pass(&tally, query, false);
    }
    g_clear_pointer(&tally.held, g_ptr_array_unref);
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
