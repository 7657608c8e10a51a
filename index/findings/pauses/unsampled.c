/* A loop without a poll often cannot be sampled. These find its thread by ruling out the others. */
#include "index/findings/pauses/late_thread.h"

#define SAMPLE_PERIOD (20 * MILLISECOND)
#define LOAD_PERIOD (10 * SECOND)
#define PROMPTLY (15 * MILLISECOND)
#define LOAD_MARGIN 0.1 /* loads are means over other spans than the waits */

enum {
    LEAST_WAITS = 3,
    UNSAMPLED_FACTOR = 10 /* it has fewer samples than its processor time would give, by this */
};

/* A thread's load is its mean since its previous such event. */
static struct sums *processor_times(struct context *context)
{
    struct sums *by_thread = sums_new();
    double processors = (double)context_processors(context);
    g_autoptr(Reading) reading = reading_open(context, "jdk.ThreadCPULoad", SCOPE_RANGE);
    while (reading_next(reading)) {
        struct sums_item item = sums_item_of(reading);
        const struct sums_entry *earlier = sums_find(by_thread, thread_key(item.feedlet));
        int64_t since = MIN(item.ts - (earlier ? earlier->to : context->from), LOAD_PERIOD);
        double load = reading_real(reading, "user") * processors;
        item.weight = load > 0 ? (int64_t)(MIN(load, 1) * (double)since) : 0;
        if (item.feedlet && !mentions(context_thread(context, item.feedlet), "CompilerThre|JFR "))
            sums_add(by_thread, thread_key(item.feedlet), item);
    }
    return by_thread;
}

static bool is_in_native_code(struct context *context, uint32_t feedlet)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.NativeMethodSample", SCOPE_RANGE);
    int64_t count = 0;
    while (count < LEAST_WAITS && reading_next(reading))
        count += reading_feedlet(reading) == feedlet;
    return count == LEAST_WAITS;
}

/* What a thread's use of the processor says against it, the weakest first. */
enum clue {
    CLUE_NONE,
    CLUE_BUSY,      /* to be late for that long, it has to have run for that long */
    CLUE_UNSAMPLED, /* and the sampler missed it */
    CLUE_OUTRAN     /* it ran for longer than the others were allowed to */
};

static double load_of(const struct context *context, const struct sums_entry *time)
{
    return (double)time->sum / (double)MAX(time->to - context->from, 1);
}

static enum clue clue_of(struct context *context, const struct sums_entry *time, double late_share,
                         const struct sums *samples_by_thread)
{
    const struct sums_entry *sampled = sums_find(samples_by_thread, time->key);
    double load = load_of(context, time);
    if (load < late_share / 2 || time->sum < FELT_DELAY ||
        is_in_native_code(context, time->heaviest.feedlet))
        return CLUE_NONE;
    if (load > 1 - late_share + LOAD_MARGIN)
        return CLUE_OUTRAN;
    bool is_missed = (sampled ? sampled->count : 0) * UNSAMPLED_FACTOR < time->sum / SAMPLE_PERIOD;
    return is_missed && samples_by_thread->count > 0 ? CLUE_UNSAMPLED : CLUE_BUSY;
}

struct late_thread late_thread_by_load(struct context *context, const struct stops *late,
                                       const struct sums *samples_by_thread)
{
    static const char *const reasons[] = {
        [CLUE_BUSY] = "and no other thread ran for long enough",
        [CLUE_UNSAMPLED] = "yet escaped the sampler, as a loop without a poll does",
        [CLUE_OUTRAN] = "which it could do only by running while the others waited"};
    double late_share = context_share(context, late->sum);
    if (late->count < LEAST_WAITS || late_share < LOAD_MARGIN)
        return (struct late_thread){0};
    g_autoptr(Sums) times = processor_times(context);
    const struct sums_entry *found = NULL;
    enum clue best = CLUE_NONE;
    for (unsigned i = 0; i < times->entries->len; i++) {
        enum clue clue = clue_of(context, times->entries->pdata[i], late_share, samples_by_thread);
        if (clue >= best)
            found = clue > best ? times->entries->pdata[i] : NULL;
        best = MAX(best, clue);
    }
    if (!found)
        return (struct late_thread){0};
    return (struct late_thread){
        best == CLUE_OUTRAN ? STRENGTH_LIKELY : STRENGTH_POSSIBLE,
        context_thread(context, found->heaviest.feedlet),
        .evidence = g_strdup_printf("It used %s of a processor, %s.",
                                    spell_percent(load_of(context, found)).text, reasons[best])};
}

/*
 * Votes for the threads that start to wait right after the pause, and did not wait in it. One that
 * woke just before it is more likely to have asked for it.
 */
static void hear_waits(struct context *context, const struct pause *pause, struct sums *votes)
{
    static const char *const types[] = {"jdk.ThreadSleep",     "jdk.ThreadPark",
                                        "jdk.JavaMonitorWait", "jdk.JavaMonitorEnter",
                                        "jdk.SocketRead",      NULL};
    g_autoptr(Sums) resting = sums_new();
    g_autoptr(Sums) cleared = sums_new();
    sums_add(cleared, thread_key(pause_caller(context, pause)), (struct sums_item){0});
    for (const char *const *type = types; *type; type++) {
        g_autoptr(Reading) reading =
            reading_open_during(context, *type, pause->ts - PROMPTLY, pause_end(pause) + PROMPTLY);
        while (reading_next(reading)) {
            bool is_after = reading->ts >= pause->ts + pause->figures[FIGURE_TTSP] - MILLISECOND;
            sums_add_event(is_after ? resting : cleared, thread_key(reading_feedlet(reading)),
                           reading);
        }
    }
    for (unsigned i = 0; i < resting->entries->len; i++) {
        const struct sums_entry *entry = resting->entries->pdata[i];
        if (!sums_find(cleared, entry->key))
            sums_add(votes, entry->key, (struct sums_item){1, .feedlet = entry->heaviest.feedlet});
    }
}

struct late_thread late_thread_by_waits(struct context *context, const GArray *waits)
{
    g_autoptr(Sums) votes = sums_new();
    for (unsigned i = 0; i < waits->len; i++)
        hear_waits(context, &g_array_index(waits, struct pause, i), votes);
    const struct sums_entry *best = sums_greatest(votes);
    const char *thread = best ? context_thread(context, best->heaviest.feedlet) : NULL;
    if (!thread || best->count < LEAST_WAITS || best->count * 3 < (int64_t)waits->len * 2 ||
        best->count * 3 < votes->count * 2)
        return (struct late_thread){0};
    return (struct late_thread){
        .evidence = g_strdup_printf("A lead, not proof: \"%s\" was at work before %s of %u waits, "
                                    "and went idle as each ended.",
                                    thread, spell_count(best->count).text, waits->len)};
}
