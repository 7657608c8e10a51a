/* Classes keep being loaded and stay. Start-up does that too, but not from one site or loader. */
#include "index/findings/memory/rules.h"

#define LONG_SINCE_START (600 * SECOND)

enum {
    LEAST_CLASSES = 500,
    HARMFUL_CLASSES = 2000,
    MANY_LOADERS = 200
};

/* Loaders by their class, each report being counted on its own. */
static struct sums *count_loaders(struct context *context)
{
    struct sums *loaders = sums_new();
    g_autoptr(Reading) reading = reading_open(context, "jdk.ClassLoaderStatistics", SCOPE_ALL);
    for (int64_t previous = TS_LEAST; reading_next(reading); previous = reading->ts) {
        const char *name = reading_text(reading, "classLoader");
        if (reading->ts - previous > SECOND / 2) {
            sums_free(loaders);
            loaders = sums_new();
        }
        /* Each lambda and reflective accessor has one, in older releases. */
        if (name && !g_str_has_suffix(name, ".DelegatingClassLoader"))
            sums_add(loaders, sums_key(name), (struct sums_item){1, .label = name});
    }
    return loaders;
}

static struct location find_site(struct context *context, const struct growth *growth)
{
    g_autoptr(Sums) sites = sums_new();
    g_autoptr(Reading) reading =
        reading_open_during(context, "jdk.ClassDefine", growth->settled.ts, growth->end.ts);
    while (reading_next(reading))
        sums_add(sites, sums_key(reading_site(reading).method),
                 (struct sums_item){1, .stack = reading_stack(reading)});
    const struct sums_entry *most = sums_greatest(sites);
    return most && most->sum > sites->sum / 2 ? context_site(context, most->heaviest.stack)
                                              : (struct location){0};
}

static void examine(struct context *context)
{
    const GPtrArray *levels = context_levels(context);
    struct growth growth = growth_of(levels_find(levels, LEVEL_CLASSES), 0);
    double amount = growth_amount(&growth);
    if (!growth.is_steady || amount < LEAST_CLASSES)
        return;
    g_autoptr(Sums) loaders = count_loaders(context);
    const struct sums_entry *loader = sums_greatest(loaders);
    bool has_many_loaders = loader && loader->count >= MANY_LOADERS;
    if (!has_many_loaders &&
        (!context->jvm->start_ts || growth.start.ts - context->jvm->start_ts < LONG_SINCE_START))
        return;
    bool is_harmful = has_many_loaders && amount >= HARMFUL_CLASSES;
    struct finding *finding =
        report_growth(context, is_harmful ? SEVERITY_PROBLEM : SEVERITY_NOTE, &growth, "footprint");
    struct location site = find_site(context, &growth);
    finding->cost = is_harmful ? cost_of_share(context, amount / growth.end.value / 4) : 0;
    finding_summary(finding, "Loaded classes grew from %s to %s in %s",
                    spell_count((int64_t)growth.start.value).text,
                    spell_count((int64_t)growth.end.value).text, spell_span(finding->dur).text);
    finding_evidence(finding, "They rose steadily by %s a minute, net of those unloaded.",
                     spell_count((int64_t)growth_per_minute(&growth)).text);
    if (has_many_loaders)
        finding_evidence(finding, "There are %s loaders of one class.",
                         spell_count(loader->count).text);
    finding_blame(finding, STRENGTH_LIKELY, NULL, site,
                  has_many_loaders ? loader->heaviest.label : NULL);
    finding_next(finding, "Cache generated classes and their loaders, and drop old ones.%s",
                 site.method ? "" : " For the site, record with jdk.ClassDefine#enabled=true.");
}

const struct rule class_leak_rule = {"class-leak",
                                     RULE_TYPES("jdk.ClassLoaderStatistics", "jdk.ClassDefine"),
                                     levels_add_needed_types, examine};
