/* A burst of processor use, and the code that is new in it. */
#include "index/findings/threads/burst.h"
#include "index/findings/threads/rules.h"
#include "index/profile/samples.h"

#include <math.h>

#define CPU_LOAD "jdk.CPULoad"

enum {
    MOST_STACKS = 400, /* that are taken apart, from the burst and again from the calm */
    FEWEST_SAMPLES = 10,
    LONGEST_INTERVAL = 100 /* milliseconds */
};

struct spike {
    struct context *context;
    struct series *running;      /* the number of threads that run Java code */
    struct series *load;         /* the JVM's share of the machine */
    const struct series *series; /* the one that shows the burst */
    struct burst burst;
    double interval; /* between two samples of a busy thread, in nanoseconds */
};

static bool next_sample(struct context *context, struct sample_walk *walk, struct sample *sample)
{
    while (sample_walk_next(walk, sample))
        if (sample->ref->jvm_id == context->jvm_id)
            return true;
    return false;
}

static struct sample_walk *walk_samples(struct context *context)
{
    return sample_walk_new(context->snapshot, &context->selection, SAMPLE_CPU, context->progress);
}

/* A recording can have gaps, in which no samples does not mean no work. */
static void zero_recorded_slots(const struct context *context, struct series *series)
{
    const struct chunk *last = NULL;
    for (unsigned i = 0; i < context->snapshot->block_count; i++) {
        const struct block_ref *ref = &context->snapshot->blocks[i];
        if (ref->jvm_id != context->jvm_id || ref->chunk == last)
            continue;
        last = ref->chunk;
        unsigned end = series_slot(series, last->end_ts);
        for (unsigned slot = series_slot(series, last->start_ts); slot <= end; slot++)
            series->values[slot] = 0;
    }
}

/* Profilers state their intervals in many ways or not at all, so take the commonest gap. */
static void count_running(struct spike *spike)
{
    struct context *context = spike->context;
    struct series *series = spike->running;
    g_autofree int64_t *latest = g_new0(int64_t, context->snapshot->feedlet_count + 1);
    uint64_t gaps[LONGEST_INTERVAL + 1] = {0};
    int64_t commonest = 20;
    zero_recorded_slots(context, series);
    g_autoptr(SampleWalk) walk = walk_samples(context);
    for (struct sample sample; next_sample(context, walk, &sample);) {
        series->values[series_slot(series, sample.ts)] += (double)sample.weight;
        int64_t gap =
            saturating_add(sample.ts, MILLISECOND / 2 - latest[sample.feedlet]) / MILLISECOND;
        latest[sample.feedlet] = MAX(sample.ts, 0);
        if (gap > 0 && gap <= LONGEST_INTERVAL && ++gaps[gap] > gaps[commonest])
            commonest = gap;
    }
    spike->interval = (double)(commonest * MILLISECOND);
    for (unsigned i = 0; i < series->count; i++)
        series->values[i] *= spike->interval / (double)series->width;
}

/* A reading is of the time since the one before it. */
static void read_load(struct spike *spike)
{
    struct series *series = spike->load;
    g_autoptr(Reading) reading = reading_open(spike->context, CPU_LOAD, SCOPE_SELECTED);
    for (int64_t before = INT64_MAX; reading_next(reading); before = reading->ts) {
        double load = reading_real(reading, "jvmUser") + reading_real(reading, "jvmSystem");
        bool follows = before < reading->ts && before > saturating_add(reading->ts, -60 * SECOND);
        unsigned end = series_slot(series, reading->ts);
        for (unsigned slot = series_slot(series, before); follows && slot <= end; slot++)
            series->values[slot] = CLAMP(load, 0, 1);
    }
}

static double peak_load(const struct spike *spike)
{
    double peak = NAN;
    unsigned end = series_slot(spike->load, spike->burst.to - 1);
    for (unsigned slot = series_slot(spike->load, spike->burst.from); slot <= end; slot++)
        peak = fmax(peak, spike->load->values[slot]);
    return peak;
}

/* An even choice of the samples of some time. Whenever it is full, it drops every other one. */
struct choice {
    struct sums_item samples[MOST_STACKS];
    unsigned count;
    uint64_t seen, stride;
    int64_t time;
};

static void offer(struct choice *choice, const struct sample *sample)
{
    if (choice->seen++ % choice->stride)
        return;
    if (choice->count == MOST_STACKS) {
        for (unsigned i = 0; i < MOST_STACKS / 2; i++)
            choice->samples[i] = choice->samples[2 * i];
        choice->count /= 2, choice->stride *= 2;
    }
    choice->samples[choice->count++] =
        (struct sums_item){.weight = 1, .feedlet = sample->feedlet, .stack = sample->stack};
}

/* How many threads must run all the time to give that many of the chosen samples. */
static double threads_for(const struct spike *spike, const struct choice *choice, int64_t samples)
{
    return (double)samples * (double)choice->stride * spike->interval /
           (double)MAX(choice->time, 1);
}

/* By application method: `count` is of the samples that have it, and `sum` adds up its depths. */
static struct sums *sum_methods(struct context *context, const struct choice *choice)
{
    struct sums *sums = sums_new();
    for (unsigned i = 0; i < choice->count; i++) {
        g_autoptr(GArray) frames = context_frames(context, choice->samples[i].stack);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (unsigned depth = 0; depth < frames->len; depth++) {
            const struct location *frame = &g_array_index(frames, struct location, depth);
            if (frame->is_application && g_hash_table_add(seen, (gpointer)frame->method))
                sums_add(
                    sums, sums_key(frame->method),
                    (struct sums_item){.weight = g_hash_table_size(seen), .label = frame->method});
        }
    }
    return sums;
}

struct newcomer {
    const char *method;
    double during, otherwise; /* as numbers of threads */
};

/*
 * The innermost method that accounts for most of the rise, and that seldom runs otherwise. One that
 * hardly ever does comes first, since a helper may serve both the usual work and the new.
 */
static struct newcomer find_newcomer(const struct spike *spike, const struct choice *during,
                                     const struct choice *calm)
{
    g_autoptr(Sums) in_burst = sum_methods(spike->context, during);
    g_autoptr(Sums) in_calm = sum_methods(spike->context, calm);
    double rise = threads_for(spike, during, during->count) - threads_for(spike, calm, calm->count);
    struct newcomer best = {0};
    double least_depth = INFINITY;
    for (unsigned i = 0; i < in_burst->entries->len; i++) {
        const struct sums_entry *entry = in_burst->entries->pdata[i];
        const struct sums_entry *usual = sums_find(in_calm, entry->key);
        struct newcomer method = {entry->heaviest.label, threads_for(spike, during, entry->count),
                                  threads_for(spike, calm, usual ? usual->count : 0)};
        bool is_shared = method.during < 10 * method.otherwise;
        double depth = (double)entry->sum / (double)entry->count + (is_shared ? G_MAXUINT16 : 0);
        if (entry->count >= FEWEST_SAMPLES && method.during - method.otherwise > rise / 2 &&
            method.during > 3 * method.otherwise && depth < least_depth)
            best = method, least_depth = depth;
    }
    return best;
}

static void blame_newcomer(struct context *context, struct finding *finding,
                           const struct choice *during, struct newcomer newcomer)
{
    g_autoptr(Sums) by_thread = sums_new();
    g_autoptr(Sums) by_line = sums_new();
    for (unsigned i = 0; i < during->count; i++) {
        g_autoptr(GArray) frames = context_frames(context, during->samples[i].stack);
        unsigned depth = depth_of(frames, newcomer.method);
        if (depth == frames->len)
            continue;
        int64_t line = g_array_index(frames, struct location, depth).line;
        sums_add_by_thread(by_thread, during->samples[i]);
        sums_add(by_line, (struct sums_key){.first = (uint64_t)line}, during->samples[i]);
    }
    struct location site = {newcomer.method, (int64_t)sums_greatest(by_line)->key.first, true};
    finding_blame(finding, STRENGTH_LIKELY, leading_thread(context, by_thread), site, NULL);
    finding_evidence(finding,
                     "This method is new in it: it ran on %s and kept %.1f busy, against "
                     "%.2f at calm times.",
                     spell_amount(by_thread->entries->len, "thread").text, newcomer.during,
                     newcomer.otherwise);
    finding_next(finding, "Find what starts %s, and spread that work out or give it fewer threads.",
                 newcomer.method);
}

static void choose_samples(const struct spike *spike, struct choice *during, struct choice *calm)
{
    const struct burst *burst = &spike->burst;
    during->stride = calm->stride = 1;
    during->time = burst->to - burst->from, calm->time = burst->calm_time;
    g_autoptr(SampleWalk) walk = walk_samples(spike->context);
    for (struct sample sample; next_sample(spike->context, walk, &sample);)
        if (sample.ts >= burst->from && sample.ts < burst->to)
            offer(during, &sample);
        else if (burst_is_calm_at(burst, spike->series, sample.ts))
            offer(calm, &sample);
}

static void blame_nobody(struct finding *finding, const struct choice *during)
{
    finding->severity = SEVERITY_NOTE;
    finding_evidence(finding, "No method of the application stands out as new in its %s.",
                     spell_amount((int64_t)during->seen, "sample").text);
    finding_next(finding, "It may be more of the usual work, or the collector, the compiler or "
                          "native code. A profiler of all threads, such as async-profiler, tells.");
}

static struct finding *report(const struct spike *spike)
{
    const struct burst *burst = &spike->burst;
    bool is_sampled = spike->series == spike->running;
    double rise = burst->level - burst->usual, peak = peak_load(spike);
    int64_t dur = burst->to - burst->from;
    int64_t cost = (int64_t)MIN((double)dur * (is_sampled ? rise : 1), (double)(INT64_MAX / 2));
    /* One more busy thread harms nobody on a machine with many cores. */
    bool is_felt = peak >= 0.4 || (is_sampled && rise >= 1.25);
    struct finding *finding = context_report(
        spike->context, is_felt ? loss_severity(spike->context, cost, 0) : SEVERITY_NOTE);
    finding->ts = burst->from, finding->dur = dur, finding->cost = cost;
    if (is_sampled)
        finding_summary(finding, "CPU use rose from %.1f to %.1f busy threads for %s", burst->usual,
                        burst->level, spell_span(dur).text);
    else
        finding_summary(finding, "CPU use rose from %.0f%% to %.0f%% of the machine for %s",
                        burst->usual * 100, burst->level * 100, spell_span(dur).text);
    if (peak >= 0.1)
        finding_evidence(finding, "The JVM used up to %.0f%% of the machine.", peak * 100);
    return finding;
}

/* A brief and modest rise that no method explains is most often the compiler warming up. */
static void examine_burst(const struct spike *spike)
{
    g_autofree struct choice *during = g_new0(struct choice, 1), *calm = g_new0(struct choice, 1);
    choose_samples(spike, during, calm);
    struct newcomer newcomer = find_newcomer(spike, during, calm);
    if (!newcomer.method && during->time < 5 * SECOND && !(peak_load(spike) >= 0.8))
        return;
    struct finding *finding = report(spike);
    if (newcomer.method)
        blame_newcomer(spike->context, finding, during, newcomer);
    else
        blame_nobody(finding, during);
    finding_jump(finding, newcomer.method ? "Flame" : "Timeline");
}

static void examine(struct context *context)
{
    g_autofree struct series *running = series_new(context, SECOND / 4);
    g_autofree struct series *load = series_new(context, SECOND / 4);
    struct spike spike = {.context = context, .running = running, .load = load};
    count_running(&spike);
    read_load(&spike);
    /* On a starved host the number of samples wavers, while the load does not follow. */
    if (burst_find(running, 0.5, &spike.burst) && !(peak_load(&spike) <= 1.3 * series_low(load)))
        spike.series = running;
    else if (burst_find(load, 0.3, &spike.burst))
        spike.series = load;
    if (spike.series)
        examine_burst(&spike);
}

static void add_types(struct type_mask *mask)
{
    sample_kind_add_types(SAMPLE_CPU, mask);
}

const struct rule cpu_spike_rule = {
    .kind = "cpu-spike", .types = RULE_TYPES(CPU_LOAD), .add_types = add_types, .examine = examine};
