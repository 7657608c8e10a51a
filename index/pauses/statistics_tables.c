/* The tables of what each JVM's pauses come to. */
#include "index/pauses/notices.h"
#include "index/pauses/sightings.h"
#include "index/pauses/statistics.h"
#include "index/pauses/table_parts.h"

#include <math.h>

#define KIND TEXT("kind", "safepoint or gc")

enum {
    PAUSES_WITH_THREADS = 5
};

/* The statistics of one JVM and kind of pause, on their way into a table. */
struct filling {
    const struct sql_subject *subject;
    struct computed_rows *rows;
    const struct pause_statistics *statistics;
    struct sql_cell jvm_id, kind;
};

static void fill_jvm(const struct sql_subject *subject, struct computed_rows *rows,
                     const struct pause_query *query, unsigned details,
                     void (*add_rows)(const struct filling *filling))
{
    const char *kind = query->kind == PAUSE_GC ? "gc" : "safepoint";
    if (!computed_rows_want_kind(rows, kind))
        return;
    g_autoptr(PauseStatistics) statistics = pause_statistics_some(query, details);
    if (statistics->all.count > 0)
        add_rows(&(struct filling){subject, rows, statistics, sql_integer(query->jvm_id),
                                   sql_string(kind)});
}

/* With the kind of pause that best shows each JVM's stops. */
static void fill_per_jvm(const struct sql_subject *subject, struct computed_rows *rows,
                         unsigned details, void (*add_rows)(const struct filling *filling))
{
    for (uint32_t jvm_id = 1; jvm_id <= subject->snapshot->jvms->len; jvm_id++) {
        struct pause_query query =
            query_of(subject, pauses_best_kind(subject->snapshot, jvm_id), jvm_id);
        fill_jvm(subject, rows, &query, details, add_rows);
    }
}

static const struct sql_column totals_columns[] = {
    JVM_ID,
    KIND,
    FLAG("is_overall", "the row is of all pauses, not of one name"),
    TEXT("name", "the operation, or the kind of GC pause"),
    COUNT("count", "pauses"),
    SPAN("total", "their sum"),
    SHARE("share", "of the time covered"),
    SPAN("p50", "the median pause"),
    SPAN("p99", "the 99th percentile"),
    SPAN("max", "the longest pause"),
    SPAN("ttsp", "the sum of times to safepoint"),
    SPAN("cleanup", "the sum of cleanups"),
    SPAN("vmop", "the sum of operations"),
    SPAN("leaving", "the sum of times to wake the threads"),
    SPAN("p50_ttsp", "the median time to safepoint"),
    SPAN("p99_ttsp", "its 99th percentile"),
    SPAN("max_ttsp", "its maximum"),
    FLAG("is_lower_bound", "some pause was longer than its total says"),
};

static struct sql_cell quantile(const struct distribution *distribution, int64_t value)
{
    return distribution->count > 0 ? sql_integer(value) : sql_null();
}

static void add_totals_row(const struct filling *filling, const struct pause_totals *row)
{
    double share = pause_share(filling->statistics, row);
    const struct sql_cell cells[G_N_ELEMENTS(totals_columns)] = {
        filling->jvm_id,
        filling->kind,
        sql_integer(row == &filling->statistics->all),
        sql_string(row->name),
        sql_integer((int64_t)row->count),
        sql_integer(row->sums[FIGURE_TOTAL]),
        isnan(share) ? sql_null() : sql_real(share),
        quantile(&row->totals, row->totals.p50),
        quantile(&row->totals, row->totals.p99),
        quantile(&row->totals, row->totals.max),
        sql_integer(row->sums[FIGURE_TTSP]),
        sql_integer(row->sums[FIGURE_CLEANUP]),
        sql_integer(row->sums[FIGURE_VMOP]),
        sql_integer(row->sums[FIGURE_LEAVING]),
        quantile(&row->ttsp, row->ttsp.p50),
        quantile(&row->ttsp, row->ttsp.p99),
        quantile(&row->ttsp, row->ttsp.max),
        sql_integer(row->is_lower_bound)};
    computed_rows_add(filling->rows, cells);
}

static void add_totals(const struct filling *filling)
{
    const GArray *by_name = filling->statistics->by_name;
    add_totals_row(filling, &filling->statistics->all);
    for (unsigned i = 0; i < by_name->len; i++)
        add_totals_row(filling, &g_array_index(by_name, struct pause_totals, i));
}

static void fill_totals(const struct sql_subject *subject, struct computed_rows *rows)
{
    for (uint32_t jvm_id = 1; jvm_id <= subject->snapshot->jvms->len; jvm_id++) {
        for (enum pause_kind kind = PAUSE_SAFEPOINT; kind <= PAUSE_GC; kind++) {
            struct pause_query query = query_of(subject, kind, jvm_id);
            fill_jvm(subject, rows, &query, PAUSE_PERCENTILES, add_totals);
        }
    }
}

const struct computed_table pause_totals_table =
    TABLE("pause_totals", "Sums and percentiles of each JVM's pauses, overall and by name",
          totals_columns, fill_totals);

static const struct sql_column histogram_columns[] = {
    JVM_ID,
    KIND,
    SPAN("at_least", "the bucket's lower edge"),
    SPAN("below", "its upper edge"),
    COUNT("count", "pauses"),
    SPAN("total", "their sum"),
};

static void add_histogram(const struct filling *filling)
{
    const struct pause_statistics *statistics = filling->statistics;
    unsigned end = PAUSE_BUCKETS;
    while (end > 0 && statistics->bucket_counts[end - 1] == 0)
        end--;
    uint64_t seen = 0;
    for (unsigned i = 0; i < end; i++) {
        seen += statistics->bucket_counts[i];
        const struct sql_cell cells[G_N_ELEMENTS(histogram_columns)] = {
            filling->jvm_id,
            filling->kind,
            sql_integer(pause_bucket_start(i)),
            i + 1 < PAUSE_BUCKETS ? sql_integer(pause_bucket_start(i + 1)) : sql_null(),
            sql_integer((int64_t)statistics->bucket_counts[i]),
            sql_integer(statistics->bucket_sums[i])};
        if (seen > 0)
            computed_rows_add(filling->rows, cells);
    }
}

static void fill_histogram(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_per_jvm(subject, rows, 0, add_histogram);
}

const struct computed_table pause_histogram_table =
    TABLE("pause_histogram", "Each JVM's pauses by length, on a logarithmic scale",
          histogram_columns, fill_histogram);

static const struct sql_column burst_columns[] = {
    JVM_ID,
    KIND,
    MOMENT("ts", "the start of its first pause"),
    SPAN("dur", "until the end of its last"),
    COUNT("count", "pauses"),
    SPAN("total", "their sum"),
    TEXT("name", "of the longest"),
};

static void add_bursts(const struct filling *filling)
{
    const GArray *bursts = filling->statistics->bursts;
    for (unsigned i = 0; i < bursts->len; i++) {
        const struct pause_burst *burst = &g_array_index(bursts, struct pause_burst, i);
        const struct sql_cell cells[G_N_ELEMENTS(burst_columns)] = {
            filling->jvm_id,
            filling->kind,
            sql_integer(burst->ts),
            sql_integer(burst->dur),
            sql_integer((int64_t)burst->count),
            sql_integer(burst->stopped),
            sql_string(burst->name)};
        computed_rows_add(filling->rows, cells);
    }
}

static void fill_bursts(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_per_jvm(subject, rows, 0, add_bursts);
}

const struct computed_table pause_bursts_table =
    TABLE("pause_bursts", "Each JVM's worst 100 runs of pauses less than 1 ms apart", burst_columns,
          fill_bursts);

static const struct sql_column utilization_columns[] = {
    JVM_ID,
    KIND,
    SPAN("window_length", "from 1 ms to 100 s"),
    SHARE("utilization", "the least share of any such window that the application had"),
    SPAN("stopped", "the pauses in that window"),
    MOMENT("end_ts", "its end"),
};

static void add_utilization(const struct filling *filling)
{
    const GArray *points = filling->statistics->utilization;
    for (unsigned i = 0; i < points->len; i++) {
        const struct utilization_point *point = &g_array_index(points, struct utilization_point, i);
        const struct sql_cell cells[G_N_ELEMENTS(utilization_columns)] = {
            filling->jvm_id,
            filling->kind,
            sql_integer(point->window),
            sql_real(utilization_share(point)),
            sql_integer(point->stopped),
            point->stopped > 0 ? sql_integer(point->end) : sql_null()};
        computed_rows_add(filling->rows, cells);
    }
}

static void fill_utilization(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_per_jvm(subject, rows, PAUSE_UTILIZATION, add_utilization);
}

const struct computed_table mutator_utilization_table =
    TABLE("mutator_utilization", "Each JVM's minimum mutator utilisation curve",
          utilization_columns, fill_utilization);

static const struct sql_column thread_columns[] = {
    JVM_ID,
    KIND,
    COUNT("pause_rank", "1 for the JVM's longest pause"),
    MOMENT("pause_ts", "the pause's start"),
    TEXT("thread_name", "a Java thread"),
    COUNT("feedlet_id", "that thread"),
    FLAG("is_late", "SafepointTimeout named it"),
    TEXT("state", "what its last event says that it was doing"),
    TEXT("event_type", "of that event"),
    MOMENT("event_ts", "its start"),
    SPAN("age", "from its end to the pause; 0 if it reaches into the pause"),
    TEXT("frame", "the top of its stack"),
    TEXT("application_frame", "the first frame that is not the JDK's"),
    COUNT("stack_id", "its stack"),
};

static void add_threads_of(const struct filling *filling, const struct pause *pause, unsigned rank)
{
    g_autoptr(GArray) sightings =
        pause_sightings(filling->subject->snapshot, pause, filling->subject->progress);
    for (unsigned i = 0; i < sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(sightings, struct sighting, i);
        const struct sql_cell cells[G_N_ELEMENTS(thread_columns)] = {
            filling->jvm_id,
            filling->kind,
            sql_integer(rank),
            sql_integer(pause->ts),
            sql_string(sighting->thread),
            sql_integer(sighting->feedlet),
            sql_integer(sighting->is_late),
            sql_string(state_name(sighting->state)),
            sql_string(sighting->type),
            sql_integer(sighting->ts),
            sql_integer(sighting->age),
            sql_string(sighting->frame),
            sql_string(sighting->application_frame),
            sql_integer((int64_t)sighting->stack)};
        computed_rows_add(filling->rows, cells);
    }
}

static void add_threads(const struct filling *filling)
{
    const GArray *longest = filling->statistics->longest;
    for (unsigned i = 0; i < MIN(longest->len, PAUSES_WITH_THREADS); i++)
        add_threads_of(filling, &g_array_index(longest, struct pause, i), i + 1);
}

static void fill_threads(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_per_jvm(subject, rows, 0, add_threads);
}

static void add_types_for_threads(struct type_mask *mask)
{
    meanings_add_pause_types(mask);
    meanings_add_state_types(mask);
}

const struct computed_table pause_threads_table = {
    .name = "pause_threads",
    .description = "What each thread was last seen doing before each JVM's 5 longest pauses",
    .columns = thread_columns,
    .column_count = G_N_ELEMENTS(thread_columns),
    .add_needed_types = add_types_for_threads,
    .fill = fill_threads,
};

static const struct sql_column notice_columns[] = {
    COUNT("jvm_id", "NULL if it is about all"),
    TEXT("kind", "such as stuck or lower-bounds"),
    MOMENT("ts", "the moment that it is about"),
    TEXT("notice", "what to know"),
};

static void fill_notices(const struct sql_subject *subject, struct computed_rows *rows)
{
    g_autoptr(GArray) notices = pause_notices(subject->snapshot);
    for (unsigned i = 0; i < notices->len; i++) {
        const struct pause_notice *notice = &g_array_index(notices, struct pause_notice, i);
        const struct sql_cell cells[G_N_ELEMENTS(notice_columns)] = {
            notice->jvm_id ? sql_integer(notice->jvm_id) : sql_null(),
            sql_string(notice_kind_name(notice->kind)), sql_integer(notice->ts),
            sql_string(notice->text)};
        computed_rows_add(rows, cells);
    }
}

const struct computed_table pause_notices_table =
    TABLE("pause_notices", "What to know before trusting the figures of pauses", notice_columns,
          fill_notices);
