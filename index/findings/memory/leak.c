/*
 * The heap after collections keeps rising. That alone can be garbage which waits in the old
 * generation, so a problem needs the old generation collected, or paths from live roots, or else
 * growth so large, fast and one-sided that it needs a look whichever it is.
 */
#include "index/findings/memory/rules.h"
#include "index/memory/old_objects.h"
#include "index/memory/usage.h"

#define LEAST_GROWTH (8 * MEBIBYTE)
#define LEAST_UNPROVEN_GROWTH (24 * MEBIBYTE)
#define LEAST_SHARE_OF_FLOOR 0.1
#define LEAST_MAJORITY 0.3 /* of the samples that were allocated while it grew */
#define LEAST_SPAN (3 * SECOND)
#define LEAST_SITE_SHARE 0.8 /* of what the thread allocates of the class */
#define NEARLY_FULL 0.85

/* Growth that is a problem without proof. */
#define ACUTE_SHARE_OF_LIMIT 0.15
#define ACUTE_GROWTH (128 * MEBIBYTE) /* enough under any limit */
#define ACUTE_MINUTES_LEFT 30
#define ACUTE_MAJORITY 0.75

/* Of what one site allocated to how far the floor rose, if the site's objects are what stayed. */
#define LEAST_MATCH 0.6
#define GREATEST_MATCH 1.6
#define LEAST_KEPT_SHARE 0.05 /* of all allocation; below it, some site would match by chance */

enum {
    LEAST_SAMPLES = 3,
    PERIODS = 4
};

struct suspect {
    const struct old_group *group; /* NULL if there is none */
    unsigned count, of;            /* of the samples that were allocated after warm-up */
};

/*
 * Since the floor settled. A concurrent cycle frees its garbage only later, so it takes two to
 * show that the first did not help.
 */
static unsigned count_thorough_collections(struct context *context, const struct growth *growth)
{
    static const char full[] = "Full|SerialOld|ParallelOld";
    static const char concurrent[] =
        "G1Old|ConcurrentMarkSweep|Shenandoah|Remark|Final Mark|ZGC Major|Mark End";
    const char *type = context_type(context, "jdk.GarbageCollection") ? "jdk.GarbageCollection"
                                                                      : "hotspot.GCPause";
    g_autoptr(Reading) reading =
        reading_open_during(context, type, growth->settled.ts, context->to);
    unsigned fulls = 0;
    unsigned cycles = 0;
    while (reading_next(reading)) {
        const char *name = reading_text(reading, "name");
        fulls += mentions(name, full);
        cycles += mentions(name, concurrent) || g_strcmp0(name, "Z") == 0;
    }
    return fulls > 0 || cycles > 1 ? fulls + cycles : 0;
}

/* Survivors of warm-up are all early, and those of a cache or a queue all late. */
static struct suspect find_suspect(const struct old_objects *old, const struct growth *growth)
{
    const struct axis axis = {growth->start.ts, growth->end.ts, PERIODS};
    struct suspect best = {0};
    for (unsigned i = 0; i < old->groups->len; i++) {
        const struct old_group *group = &g_array_index(old->groups, struct old_group, i);
        unsigned counts[PERIODS] = {0};
        for (unsigned place = 0; place < group->objects->len; place++) {
            int64_t allocated =
                ((const struct old_object *)group->objects->pdata[place])->allocated;
            counts[axis_column(&axis, allocated)] += allocated >= axis.from && allocated <= axis.to;
        }
        unsigned count = counts[1] + counts[2] + counts[3];
        best.of += count;
        if (counts[0] + counts[1] > 0 && counts[2] + counts[3] > 0 && count >= LEAST_SAMPLES &&
            count > best.count) {
            best.group = group;
            best.count = count;
        }
    }
    if (best.count < LEAST_MAJORITY * best.of)
        best.group = NULL;
    return best;
}

static const char *sole_thread(const struct old_group *group)
{
    unsigned count = 0;
    for (unsigned i = 0; i < group->objects->len; i++)
        count +=
            ((const struct old_object *)group->objects->pdata[i])->thread == group->typical->thread;
    return 2 * count > group->objects->len ? group->typical->thread : NULL;
}

/* By default survivors have no stacks, but their thread may make their class in just one place. */
static struct location infer_site(const struct context *context, const struct old_objects *old,
                                  const struct old_group *group)
{
    g_autoptr(GArray) tally =
        usage_tally(context->snapshot, &SELECT_ALL, SAMPLE_ALLOC, context->progress);
    g_autoptr(Usage) usage =
        usage_of_tally(context->snapshot, context->jvm_id, tally, old->book, context->progress);
    usage_keep(usage, USAGE_CLASS, group->typical->class_name);
    usage_keep(usage, USAGE_THREAD, sole_thread(group));
    g_autoptr(GArray) sites = usage_groups(usage, USAGE_SITE);
    const struct usage_group *site = (const struct usage_group *)sites->data;
    bool is_clear = sole_thread(group) && sites->len > 0 && site->count >= LEAST_SAMPLES &&
                    (double)site->count >= LEAST_SITE_SHARE * (double)usage->count;
    return location_of_frame(old->book, is_clear ? site->heaviest->site : NULL);
}

static void describe_suspect(struct finding *finding, struct suspect suspect)
{
    const struct old_group *group = suspect.group;
    const char *class_name = group->typical->class_name ? group->typical->class_name : "unknown";
    if (group->is_held || group->typical->site)
        finding_evidence(finding,
                         "%u of the %u sampled survivors of that time are %s %s, mostly %s.",
                         suspect.count, suspect.of, group->is_held ? "held by" : "from",
                         group->name, class_name);
    else
        finding_evidence(finding, "%u of the %u sampled survivors of that time are of class %s.",
                         suspect.count, suspect.of, class_name);
    if (finding->method && !group->typical->site)
        finding_evidence(finding,
                         "They have no stacks; the site is where their thread makes most.");
}

static void blame(const struct context *context, struct finding *finding,
                  const struct old_objects *old, struct suspect suspect)
{
    const struct old_group *group = suspect.group;
    const struct old_object *object = group->typical;
    bool is_likely = 2 * suspect.count > suspect.of && finding->severity == SEVERITY_PROBLEM &&
                     (object->site || group->is_held);
    struct location site =
        object->site ? location_of_frame(old->book, object->site) : infer_site(context, old, group);
    finding_blame(finding, is_likely ? STRENGTH_LIKELY : STRENGTH_POSSIBLE, sole_thread(group),
                  site, group->is_held ? group->name : object->class_name);
    describe_suspect(finding, suspect);
}

/* The one site that allocated about `amount`; NULL if none or several did. */
static const struct usage_group *find_match(const GArray *sites, double amount)
{
    const struct usage_group *match = NULL;
    for (unsigned i = 0; i < sites->len; i++) {
        const struct usage_group *site = &g_array_index(sites, struct usage_group, i);
        if (site->bytes < LEAST_MATCH * amount || site->bytes > GREATEST_MATCH * amount)
            continue;
        if (match)
            return NULL;
        match = site;
    }
    return match;
}

/* ZGC and Shenandoah sample no survivors, but a site whose objects all stay keeps pace with it. */
static void blame_by_pace(const struct context *context, struct finding *finding,
                          const struct growth *growth)
{
    const struct selection since_settled = {.from = growth->settled.ts, .to = growth->end.ts};
    g_autoptr(GArray) tally =
        usage_tally(context->snapshot, &since_settled, SAMPLE_ALLOC, context->progress);
    g_autoptr(Usage) usage =
        usage_of_tally(context->snapshot, context->jvm_id, tally, NULL, context->progress);
    g_autoptr(GArray) sites = usage_groups(usage, USAGE_SITE);
    double amount = growth_amount(growth);
    const struct usage_group *site = find_match(sites, amount);
    if (!site || site->count < LEAST_SAMPLES || amount < LEAST_KEPT_SHARE * usage->bytes)
        return;
    finding_blame(finding, STRENGTH_POSSIBLE, usage_main_name(site, USAGE_THREAD),
                  location_of_frame(usage->book, site->heaviest->site),
                  usage_main_name(site, USAGE_CLASS));
    finding_evidence(finding,
                     "No survivors were sampled, but this site alone kept pace: it allocated %s "
                     "while the floor rose by %s.",
                     spell_bytes(site->bytes).text, spell_bytes(amount).text);
}

static void advise(struct context *context, struct finding *finding, const struct old_objects *old,
                   const struct old_group *group)
{
    if (group && group->is_held)
        finding_next(finding, "Find what should remove entries from %s, or bound it.", group->name);
    else if (group && old->has_paths)
        finding_next(finding, "No root led to them at the dump. If that was at exit, dump again "
                              "under load: jcmd PID JFR.dump path-to-gc-roots=true.");
    else if (context_flag_is(context, "UseZGC", "true") ||
             context_flag_is(context, "UseShenandoahGC", "true"))
        finding_next(finding, "Cannot tell what holds it under this collector. Compare "
                              "two heap dumps, or run on G1 with path-to-gc-roots=true.");
    else
        finding_next(finding, "Cannot tell what holds it. Record with settings=profile,"
                              "path-to-gc-roots=true, or compare two heap dumps.");
}

/* Negative if the limit is unknown. */
static double minutes_left(const struct growth *growth, double limit)
{
    return (limit - growth->end.value) / growth_per_minute(growth);
}

static void describe(struct finding *finding, const struct growth *growth, double limit,
                     unsigned collections, bool is_proven)
{
    double rate = growth_per_minute(growth);
    finding_summary(finding, "The heap after GC grew from %s to %s in %s",
                    spell_bytes(growth->start.value).text, spell_bytes(growth->end.value).text,
                    spell_span(finding->dur).text);
    finding_evidence(finding, "It rose steadily, by %s a minute, over %s collections.",
                     spell_bytes(rate).text, spell_count((int64_t)growth->readings).text);
    if (collections > 0)
        finding_evidence(finding, "%u of the old generation did not bring it down.", collections);
    else if (!is_proven)
        finding_evidence(finding, "The old generation was not collected, so it may be garbage: "
                                  "jcmd PID GC.run would tell.");
    double minutes = minutes_left(growth, limit);
    if (finding->severity == SEVERITY_PROBLEM && minutes > 0 && minutes < 60 * 24 * 7)
        finding_evidence(finding, "At this rate the limit of %s is %s away.",
                         spell_bytes(limit).text,
                         spell_span((int64_t)(minutes * 60 * (double)SECOND)).text);
}

static bool is_large(const struct growth *growth)
{
    return growth->is_steady && growth->end.ts - growth->start.ts >= LEAST_SPAN &&
           growth_amount(growth) >= MAX(LEAST_GROWTH, LEAST_SHARE_OF_FLOOR * growth->settled.value);
}

/* Without proof, this is a leak or else a cache that floods the old generation with its dead. */
static bool is_acute(const struct growth *growth, double limit, struct suspect suspect)
{
    double amount = growth->end.value - growth->start.value;
    return limit > 0 && amount >= MIN(ACUTE_SHARE_OF_LIMIT * limit, ACUTE_GROWTH) &&
           amount >= growth->start.value && minutes_left(growth, limit) < ACUTE_MINUTES_LEFT &&
           suspect.group && suspect.count >= ACUTE_MAJORITY * suspect.of &&
           (suspect.group->typical->site || sole_thread(suspect.group));
}

static void examine(struct context *context)
{
    const GPtrArray *levels = context_levels(context);
    double limit = (double)context_heap_limit(context);
    struct growth growth = growth_of(levels_find(levels, LEVEL_FLOOR), limit);
    bool needs_holder = !is_large(&growth);
    if (needs_holder)
        growth = growth_to_the_end(levels_find(levels, LEVEL_FLOOR), limit);
    if (!is_large(&growth))
        return;
    g_autoptr(OldObjects) old =
        old_objects_read(context->snapshot, &SELECT_ALL, context->jvm_id, context->progress);
    struct suspect suspect = find_suspect(old, &growth);
    unsigned collections = count_thorough_collections(context, &growth);
    double amount = growth.end.value - growth.start.value;
    bool is_held = suspect.group && suspect.group->is_held;
    bool is_proven = is_held || collections > (growth.is_late ? 1U : 0U);
    bool is_nearly_full = limit > 0 && growth.end.value > NEARLY_FULL * limit;
    needs_holder |= !is_nearly_full && is_starting_up(context, levels, &growth);
    needs_holder |= !is_proven && (growth.is_late || amount < LEAST_UNPROVEN_GROWTH);
    if (needs_holder && !is_held)
        return;
    bool is_problem = is_proven || is_acute(&growth, limit, suspect);
    struct finding *finding = report_growth(context, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE,
                                            &growth, suspect.group ? "old-objects" : "footprint");
    finding->cost = cost_of_share(context, amount / MAX(limit, growth.end.value));
    finding->explains = is_problem ? "gc-pause" : NULL;
    describe(finding, &growth, limit, collections, is_proven);
    if (suspect.group)
        blame(context, finding, old, suspect);
    else if (is_proven && old->objects->len == 0)
        blame_by_pace(context, finding, &growth);
    advise(context, finding, old, suspect.group);
}

static void add_types(struct type_mask *mask)
{
    levels_add_needed_types(mask);
    sample_kind_add_types(SAMPLE_ALLOC, mask);
}

const struct rule leak_rule = {
    "leak", RULE_TYPES(OLD_OBJECT_TYPE, "jdk.GarbageCollection", "hotspot.GCPause"), add_types,
    examine};
