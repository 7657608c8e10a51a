#include "index/findings/threads/cpu_use.h"

enum {
    USUAL_INTERVAL = 20, /* milliseconds */
    LONGEST_INTERVAL = 100
};

#define NARROWEST_SLOT (SECOND / 4)

struct sample_walk *cpu_samples_open(struct context *context)
{
    return sample_walk_new(context->snapshot, &context->selection, SAMPLE_CPU, context->progress);
}

bool cpu_samples_next(struct context *context, struct sample_walk *walk, struct sample *sample)
{
    while (sample_walk_next(walk, sample))
        if (sample->ref->jvm_id == context->jvm_id)
            return true;
    return false;
}

/* A recording can have gaps, in which no samples does not mean no work. */
static struct series *series_of_zeros(const struct context *context)
{
    struct series *series = series_new(context, NARROWEST_SLOT);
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
    return series;
}

/* A thread's first and last samples, counted from the start of the range; 0 if it has none. */
struct presence {
    int64_t first, last;
};

/* `gaps` counts, by their milliseconds, the gaps between two samples of one thread. */
static void survey(struct context *context, struct presence *by_feedlet, uint64_t *gaps)
{
    g_autoptr(SampleWalk) walk = cpu_samples_open(context);
    for (struct sample sample; cpu_samples_next(context, walk, &sample);) {
        struct presence *presence = &by_feedlet[sample.feedlet];
        int64_t ts = CLAMP(sample.ts, context->from, context->to - 1) - context->from + 1;
        int64_t gap = ((ts - presence->last) / (MILLISECOND / 2) + 1) / 2;
        presence->first = presence->first ? MIN(presence->first, ts) : ts;
        presence->last = MAX(presence->last, ts);
        if (gap > 0 && gap <= LONGEST_INTERVAL)
            gaps[gap]++;
    }
}

/*
 * Profilers state theirs in many ways or none, so it is the commonest gap. A starved sampler often
 * comes late, and then each sample stands for the mean gap.
 */
static double find_interval(const uint64_t *gaps, bool is_starved)
{
    unsigned commonest = USUAL_INTERVAL;
    double count = 0, sum = 0;
    for (unsigned gap = 1; gap <= LONGEST_INTERVAL; gap++) {
        commonest = gaps[gap] > gaps[commonest] ? gap : commonest;
        count += (double)gaps[gap];
        sum += (double)(gaps[gap] * gap);
    }
    return (is_starved && count > 0 ? sum / count : commonest) * (double)MILLISECOND;
}

static void count_threads(struct context *context, struct cpu_use *use)
{
    g_autofree struct presence *by_feedlet =
        g_new0(struct presence, context->snapshot->feedlet_count + 1);
    uint64_t gaps[LONGEST_INTERVAL + 1] = {0};
    survey(context, by_feedlet, gaps);
    use->interval = find_interval(gaps, series_low(use->machine) >= FULL_MACHINE);
    g_autoptr(SampleWalk) walk = cpu_samples_open(context);
    for (struct sample sample; cpu_samples_next(context, walk, &sample);) {
        const struct presence *presence = &by_feedlet[sample.feedlet];
        unsigned slot = series_slot(use->running, sample.ts);
        double threads = (double)sample.weight * use->interval / (double)use->running->width;
        use->running->values[slot] += threads;
        if (presence->last - presence->first < context_span(context) / 2)
            use->visiting->values[slot] += threads;
    }
}

/* A reading is of the time since the one before it. */
static void read_loads(struct context *context, struct cpu_use *use)
{
    g_autoptr(Reading) reading = reading_open(context, CPU_LOAD, SCOPE_SELECTED);
    for (int64_t before = INT64_MAX; reading_next(reading); before = reading->ts) {
        if (before >= reading->ts || before < saturating_add(reading->ts, -60 * SECOND))
            continue;
        double jvm = reading_real(reading, "jvmUser") + reading_real(reading, "jvmSystem");
        unsigned end = series_slot(use->jvm, reading->ts);
        for (unsigned slot = series_slot(use->jvm, before); slot <= end; slot++) {
            use->jvm->values[slot] = CLAMP(jvm, 0, 1);
            use->machine->values[slot] = reading_real(reading, "machineTotal");
        }
    }
}

struct cpu_use cpu_use_measure(struct context *context)
{
    struct cpu_use use = {.running = series_of_zeros(context),
                          .visiting = series_of_zeros(context),
                          .jvm = series_new(context, NARROWEST_SLOT),
                          .machine = series_new(context, NARROWEST_SLOT)};
    read_loads(context, &use);
    count_threads(context, &use);
    return use;
}

void cpu_use_clear(struct cpu_use *use)
{
    g_free(use->running);
    g_free(use->visiting);
    g_free(use->jvm);
    g_free(use->machine);
}
