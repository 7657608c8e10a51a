/* A burst of processor use, and the code that is new in it. */
#include "index/findings/threads/cpu_use.h"
#include "index/findings/threads/rules.h"

#include <math.h>

enum {
    MOST_STACKS = 400, /* that are taken apart, from the burst and again from the calm */
    FEWEST_SAMPLES = 10
};

/* A rise of fewer busy threads than this is noise. */
#define LEAST_RISE 0.25

struct spike {
    struct context *context;
    struct cpu_use use;
    const struct series *series; /* the one that shows the burst */
    struct burst burst;
};

/* Within the burst; NAN if it is unknown. */
static double peak_of(const struct spike *spike, const struct series *series)
{
    double peak = NAN;
    unsigned end = series_slot(series, spike->burst.to - 1);
    for (unsigned slot = series_slot(series, spike->burst.from); slot <= end; slot++)
        peak = fmax(peak, series->values[slot]);
    return peak;
}

static bool is_machine_full(const struct spike *spike)
{
    return peak_of(spike, spike->use.machine) >= FULL_MACHINE;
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
    return (double)samples * (double)choice->stride * spike->use.interval /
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
        if (entry->count >= FEWEST_SAMPLES &&
            method.during - method.otherwise > MAX(rise / 2, LEAST_RISE) &&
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
    g_autoptr(SampleWalk) walk = cpu_samples_open(spike->context);
    for (struct sample sample; cpu_samples_next(spike->context, walk, &sample);)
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

/* `usual` and `level` are numbers of busy threads, going by the samples. */
static struct finding *report(const struct spike *spike, double usual, double level)
{
    const struct burst *burst = &spike->burst;
    bool is_sampled = spike->series != spike->use.jvm && level >= usual + LEAST_RISE;

    double peak = peak_of(spike, spike->use.jvm);
    /* On a full machine the sampler falls behind, and misses some of the rise. */
    double rise = MAX(level - usual, is_sampled && !is_machine_full(spike) ? 0 : 1);
    int64_t dur = burst->to - burst->from;
    int64_t cost = (int64_t)MIN((double)dur * rise, (double)(INT64_MAX / 2));
    /* One more busy thread harms nobody on a machine with cores to spare. */
    bool is_felt = peak >= 0.4 || is_machine_full(spike) || rise >= 1.25;
    struct finding *finding = context_report(
        spike->context, is_felt ? loss_severity(spike->context, cost, 0) : SEVERITY_NOTE);
    finding->ts = burst->from, finding->dur = dur, finding->cost = cost;
    if (is_sampled || isnan(peak))
        finding_summary(finding, "CPU use rose from %.1f to %.1f busy threads for %s", usual, level,
                        spell_span(dur).text);
    else
        finding_summary(finding, "CPU use rose from %.0f%% to %.0f%% of the machine for %s",
                        series_low(spike->use.jvm) * 100, peak * 100, spell_span(dur).text);
    if (is_sampled && peak >= 0.1)
        finding_evidence(finding, "The JVM used up to %.0f%% of the machine.", peak * 100);
    return finding;
}

/* A brief and modest rise that no method explains is most often the compiler warming up. */
static void examine_burst(const struct spike *spike)
{
    g_autofree struct choice *during = g_new0(struct choice, 1), *calm = g_new0(struct choice, 1);
    choose_samples(spike, during, calm);
    struct newcomer newcomer = find_newcomer(spike, during, calm);
    if (!newcomer.method && during->time < 5 * SECOND && !(peak_of(spike, spike->use.jvm) >= 0.8))
        return;
    struct finding *finding = report(spike, threads_for(spike, calm, calm->count),
                                     threads_for(spike, during, during->count));
    if (newcomer.method)
        blame_newcomer(spike->context, finding, during, newcomer);
    else
        blame_nobody(finding, during);
    finding_jump(finding, newcomer.method ? "Flame" : "Timeline");
}

/* On a starved host the number of samples wavers, so the load must rise too where it is known. */
static bool shows_burst(struct spike *spike, const struct series *series, double least_rise,
                        bool needs_load)
{
    spike->series = series;
    if (!burst_find(series, least_rise, &spike->burst))
        return false;
    double peak = peak_of(spike, spike->use.jvm);
    return isnan(peak) ? !needs_load : peak > 1.3 * series_low(spike->use.jvm);
}

/* On a full machine the total can hardly rise, but threads that come and go still stand out. */
static void examine(struct context *context)
{
    g_auto(CpuUse) use = cpu_use_measure(context);
    struct spike spike = {.context = context, .use = use};
    if (shows_burst(&spike, use.running, 2 * LEAST_RISE, false) ||
        (shows_burst(&spike, use.visiting, LEAST_RISE / 2, true) && is_machine_full(&spike)) ||
        shows_burst(&spike, use.jvm, 0.3, true))
        examine_burst(&spike);
}

static void add_types(struct type_mask *mask)
{
    sample_kind_add_types(SAMPLE_CPU, mask);
}

const struct rule cpu_spike_rule = {
    .kind = "cpu-spike", .types = RULE_TYPES(CPU_LOAD), .add_types = add_types, .examine = examine};
