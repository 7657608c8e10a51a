/*
 * The evidence, best first: a timeout report; samples taken while the others had stopped, which
 * JDK 25 and profilers take; samples just before the waits, if chance cannot explain them.
 */
#include "index/findings/pauses/late_thread.h"

#include <math.h>

/* Two periods of the sampler under the default settings. */
#define JUST_BEFORE (40 * MILLISECOND)

#define CHANCE_FOR_POSSIBLE 0.02
#define CHANCE_FOR_LIKELY 0.001

static const char *const sample_types[] = {"jdk.ExecutionSample", "jdk.CPUTimeSample",
                                           "jdk.SafepointLatency", "datadog.ExecutionSample", NULL};

/* Samples by thread, and by thread and method. */
struct votes {
    struct sums *threads, *sites;
};

struct inquest {
    struct context *context;
    const GArray *waits;
    struct votes during;
    struct votes before; /* each thread has one vote for each wait */
};

static void vote(struct context *context, struct votes *votes, struct sums_item item)
{
    item.weight = 1;
    struct location site = context_site(context, item.stack);
    sums_add(votes->threads, thread_key(item.feedlet), item);
    sums_add(votes->sites, (struct sums_key){item.feedlet, (uintptr_t)site.method}, item);
}

/* Profilers also sample the JVM's own threads, and on the wall clock those that sleep. */
static bool is_running_java(struct reading *reading)
{
    uint32_t feedlet = reading_feedlet(reading);
    return feedlet && snapshot_feedlet(reading->context->snapshot, feedlet)->java_id != 0 &&
           reading_stack(reading) &&
           !mentions(reading_text(reading, "state"), "SLEEP|WAIT|PARK|BLOCK") &&
           !mentions(reading_text(reading, "threadState"), "native");
}

static void hear_samples(struct inquest *inquest, const struct pause *pause)
{
    struct context *context = inquest->context;
    int64_t wait = pause->figures[FIGURE_TTSP];
    uint32_t caller = pause_caller(context, pause);
    g_autoptr(Sums) latest = sums_new();
    for (const char *const *type = sample_types; *type; type++) {
        g_autoptr(Reading) reading = reading_open_during(context, *type, pause->ts - JUST_BEFORE,
                                                         pause->ts + wait - MILLISECOND);
        while (reading_next(reading)) {
            if (!is_running_java(reading) || reading_feedlet(reading) == caller)
                continue;
            struct sums_item item = sums_item_of(reading);
            item.weight = item.ts - pause->ts;
            if (item.ts >= pause->ts + wait / 2)
                vote(context, &inquest->during, item);
            else if (item.ts >= pause->ts - JUST_BEFORE)
                sums_add(latest, thread_key(item.feedlet), item);
        }
    }
    for (unsigned i = 0; i < latest->entries->len; i++)
        vote(context, &inquest->before, ((struct sums_entry *)latest->entries->pdata[i])->heaviest);
}

/* Where the thread of that name was in most of the votes, or NULL. */
static const struct sums_entry *usual_site(struct context *context, const struct votes *votes,
                                           const char *thread)
{
    const struct sums_entry *best = NULL;
    int64_t total = 0;
    for (unsigned i = 0; i < votes->sites->entries->len; i++) {
        const struct sums_entry *entry = votes->sites->entries->pdata[i];
        if (g_strcmp0(context_thread(context, entry->heaviest.feedlet), thread) != 0)
            continue;
        total += entry->count;
        best = !best || entry->count > best->count ? entry : best;
    }
    return best && best->count * 2 > total ? best : NULL;
}

static struct late_thread place(const struct inquest *inquest, struct late_thread late)
{
    const struct sums_entry *entry = usual_site(inquest->context, &inquest->during, late.thread);
    entry = entry ? entry : usual_site(inquest->context, &inquest->before, late.thread);
    if (entry) {
        late.site = context_site(inquest->context, entry->heaviest.stack);
        late.strength = MIN(late.strength, STRENGTH_LIKELY);
    }
    return late;
}

/* A report lists all who are late at that moment, so take the one that is listed most often. */
static struct late_thread by_reports(const struct inquest *inquest)
{
    g_autoptr(Sums) named = sums_new();
    for (unsigned i = 0; i < inquest->waits->len; i++) {
        const struct pause *pause = &g_array_index(inquest->waits, struct pause, i);
        g_auto(GStrv) names = g_strsplit(pause->late_threads ? pause->late_threads : "", ", ", -1);
        for (char **name = names; *name; name++) {
            const char *kept = context_keep(inquest->context, *name);
            sums_add(named, sums_key(kept),
                     (struct sums_item){pause->figures[FIGURE_TTSP], .label = kept});
        }
    }
    const struct sums_entry *worst = sums_greatest(named);
    if (!worst)
        return (struct late_thread){0};
    char *evidence = g_strdup_printf(
        "SafepointTimeout named it %s%s.", spell_amount(worst->count, "time").text,
        named->entries->len > 1 ? ", and other threads too (tine report late-threads)" : "");
    return (struct late_thread){STRENGTH_CERTAIN, worst->heaviest.label, .evidence = evidence};
}

static struct late_thread by_samples_during(const struct inquest *inquest)
{
    const struct sums *threads = inquest->during.threads;
    const struct sums_entry *entry = sums_greatest(threads);
    const struct sums_entry *site = sums_greatest(inquest->during.sites);
    if (!entry)
        return (struct late_thread){0};
    /* The threads of a pool take turns at being late. */
    int64_t alike = 0;
    for (unsigned i = 0; i < inquest->during.sites->entries->len; i++) {
        const struct sums_entry *other = inquest->during.sites->entries->pdata[i];
        alike += other->key.second == site->key.second ? other->count : 0;
    }
    /* One sample may be of a thread that merely had to wait for a processor. */
    if (threads->count < 2 || MAX(entry->count, alike) * 3 < threads->count * 2)
        return (struct late_thread){0};
    entry = alike > entry->count ? site : entry;
    char *evidence = g_strdup_printf("It was still running late in the waits: %s of %s then.",
                                     spell_count(entry->count).text,
                                     spell_amount(threads->count, "sample").text);
    return (struct late_thread){entry->count > 1 ? STRENGTH_LIKELY : STRENGTH_POSSIBLE,
                                context_thread(inquest->context, entry->heaviest.feedlet),
                                .evidence = evidence};
}

/* For each thread, `count` is its samples and `sum` the stretches of JUST_BEFORE that have any. */
static struct sums *count_samples(struct context *context)
{
    struct sums *by_thread = sums_new();
    g_autofree int64_t *last_slots = g_new0(int64_t, context->snapshot->feedlet_count + 1);
    for (const char *const *type = sample_types; *type; type++) {
        g_autoptr(Reading) reading = reading_open(context, *type, SCOPE_RANGE);
        while (reading_next(reading)) {
            uint32_t feedlet = reading_feedlet(reading);
            int64_t slot = reading->ts / JUST_BEFORE;
            sums_add(by_thread, thread_key(feedlet),
                     (struct sums_item){.weight = slot != last_slots[feedlet], .ts = reading->ts});
            last_slots[feedlet] = slot;
        }
    }
    return by_thread;
}

/* Of at least `hits` in `tries`. */
static double binomial_tail(int64_t hits, int64_t tries, double chance)
{
    double tail = 0;
    double ways = 1;
    for (int64_t i = tries; i >= hits; i--) {
        tail += ways * pow(chance, (double)i) * pow(1 - chance, (double)(tries - i));
        ways *= (double)i / (double)(tries - i + 1);
    }
    return tail;
}

/* Only from its first sample to its last, lest a busy phase look like a coincidence. */
static double usual_rate(const struct sums_entry *samples, const struct stops *late)
{
    int64_t free_time = MAX(samples->to - samples->from - late->sum, JUST_BEFORE);
    return MIN((double)samples->sum * JUST_BEFORE / (double)free_time, 1);
}

/* A thread that is always busy is seen before every wait, which shows nothing. */
static struct late_thread by_samples_before(const struct inquest *inquest, const struct stops *late,
                                            const struct sums *samples)
{
    const struct sums_entry *best = NULL;
    double least_chance = CHANCE_FOR_POSSIBLE;
    double usual = 0;
    for (unsigned i = 0; i < inquest->before.threads->entries->len; i++) {
        const struct sums_entry *entry = inquest->before.threads->entries->pdata[i];
        const struct sums_entry *all = sums_find(samples, entry->key);
        double rate = all ? usual_rate(all, late) : 1;
        double chance = binomial_tail(entry->count, inquest->waits->len, rate) *
                        inquest->before.threads->entries->len;
        if (entry->count >= 2 && entry->count * 2 > inquest->waits->len && chance < least_chance) {
            best = entry;
            least_chance = chance;
            usual = rate;
        }
    }
    if (!best)
        return (struct late_thread){0};
    char *evidence = g_strdup_printf(
        "It was running just before %s of the %u worst waits, and only %s of the time otherwise.",
        spell_count(best->count).text, inquest->waits->len, spell_percent(usual).text);
    return (struct late_thread){
        least_chance < CHANCE_FOR_LIKELY ? STRENGTH_LIKELY : STRENGTH_POSSIBLE,
        context_thread(inquest->context, best->heaviest.feedlet), .evidence = evidence};
}

static struct late_thread busy_lead(const struct inquest *inquest)
{
    const struct sums_entry *usual = sums_greatest(inquest->before.sites);
    const char *thread = usual ? context_thread(inquest->context, usual->heaviest.feedlet) : NULL;
    if (!thread || !context_site(inquest->context, usual->heaviest.stack).method ||
        usual->count * 3 < (int64_t)inquest->waits->len * 2)
        return (struct late_thread){0};
    return (struct late_thread){
        .evidence = g_strdup_printf(
            "A lead, not proof: \"%s\" was in %s just before %s of %u waits, which may be chance.",
            thread, context_site(inquest->context, usual->heaviest.stack).method,
            spell_count(usual->count).text, inquest->waits->len)};
}

static struct late_thread infer(const struct inquest *inquest, const struct stops *late)
{
    g_autoptr(Sums) samples = count_samples(inquest->context);
    struct late_thread found = by_samples_before(inquest, late, samples);
    found = found.evidence ? found : late_thread_by_load(inquest->context, late, samples);
    found = found.evidence ? found : late_thread_by_waits(inquest->context, inquest->waits);
    return found.evidence ? found : busy_lead(inquest);
}

static void votes_clear(struct votes *votes)
{
    sums_free(votes->threads);
    sums_free(votes->sites);
}

struct late_thread late_thread_find(struct context *context, const GArray *waits,
                                    const struct stops *late)
{
    struct inquest inquest = {context, waits, {sums_new(), sums_new()}, {sums_new(), sums_new()}};
    for (unsigned i = 0; i < waits->len; i++)
        hear_samples(&inquest, &g_array_index(waits, struct pause, i));
    struct late_thread found = by_reports(&inquest);
    found = found.evidence ? found : by_samples_during(&inquest);
    found = found.evidence ? found : infer(&inquest, late);
    found = found.strength != STRENGTH_NONE ? place(&inquest, found) : found;
    votes_clear(&inquest.during);
    votes_clear(&inquest.before);
    return found;
}
