/* One kind of sample: makes up for how each side was recorded, then looks for what changed. */
#include "index/compare/draft.h"
#include "index/compare/gather.h"
#include "index/compare/settings.h"
#include "index/profile/samples.h"
#include "index/spelling.h"

#include <math.h>

#define MILLISECOND INT64_C(1000000)

/* How a side's samples came about. */
struct sampler {
    const struct block_ref *example; /* NULL if it has no samples */
    const char *type;                /* NULL if it was not recording them either */
    const char *agent;               /* NULL for the JVM's own recorder */
    int64_t period, threshold;       /* 0 if it has none */
    struct extent extent;
};

static const struct block_ref *find_example(const struct comparison_query *query, enum side side,
                                            enum sample_kind kind)
{
    const struct snapshot *snapshot = query->snapshots[side];
    g_autoptr(Sampling) sampling = sampling_new(snapshot, &query->selections[AFTER], kind);
    const struct block_ref *example = NULL;
    unsigned best_rank = UINT_MAX;
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        const struct sample_source *source = sampling_source(sampling, &snapshot->blocks[i]);
        if (source && source->rank < best_rank) {
            best_rank = source->rank;
            example = &snapshot->blocks[i];
        }
    }
    return example;
}

/* That no lock was contended is a measurement, if locks were being recorded. */
static const char *find_enabled_type(GHashTable *settings, enum sample_kind kind)
{
    for (const struct sample_source *source = sample_sources; source->type; source++)
        if (source->kind == kind && source->clock != SAMPLE_WALL_CLOCK &&
            g_strcmp0(setting_text(settings, source->type, "enabled"), "true") == 0)
            return source->type;
    return NULL;
}

/* Profilers call it the interval, and write 0 for their default. */
static int64_t find_period(GHashTable *settings, const struct sampler *sampler,
                           enum sample_kind kind)
{
    if (kind != SAMPLE_CPU && kind != SAMPLE_WALL && kind != SAMPLE_NATIVE)
        return 0;
    if (!sampler->agent)
        return setting_span(settings, sampler->type, "period");
    int64_t interval = setting_span(settings, sampler->type, "interval");
    if (kind == SAMPLE_WALL && interval == 0)
        interval = setting_span(settings, "jdk.ExecutionSample", "wall");
    return interval > 0 ? interval : (kind == SAMPLE_WALL ? 50 : 10) * MILLISECOND;
}

static struct sampler find_sampler(const struct draft *draft, enum side side, enum sample_kind kind)
{
    static const char agent[] = "async-profiler";
    GHashTable *settings = draft->settings[side];
    struct sampler sampler = {.example = find_example(draft->query, side, kind)};
    sampler.type =
        sampler.example ? sampler.example->type->name : find_enabled_type(settings, kind);
    sampler.extent = extent_of(draft->query, side, sampler.example);
    const char *producer = sampler.example ? sampler.example->chunk->producer : NULL;
    sampler.agent = producer && g_str_has_prefix(producer, agent) ? agent : NULL;
    if (sampler.type) {
        sampler.period = find_period(settings, &sampler, kind);
        sampler.threshold = setting_span(settings, sampler.type, "threshold");
    }
    return sampler;
}

/* The two kinds of TLAB event are one way of sampling. */
static bool have_same_source(const struct sampler samplers[SIDES], enum sample_kind kind)
{
    const struct block_ref *one = samplers[BEFORE].example, *other = samplers[AFTER].example;
    return !one || !other ||
           (samplers[BEFORE].agent == samplers[AFTER].agent &&
            g_strcmp0(one->trace->format, other->trace->format) == 0 &&
            sample_source_of(one->type, kind)->rank == sample_source_of(other->type, kind)->rank);
}

static char *describe_source(const struct sampler *sampler)
{
    return sampler->agent ? g_strdup_printf("%s's %s", sampler->agent, sampler->type)
                          : g_strdup(sampler->type);
}

/* Notes it if the setting differs, with the consequence. */
static bool setting_differs(struct draft *draft, enum sample_kind kind,
                            const struct sampler samplers[SIDES], const char *name,
                            const char *consequence)
{
    const char *before = setting_text(draft->settings[BEFORE], samplers[BEFORE].type, name);
    const char *after = setting_text(draft->settings[AFTER], samplers[AFTER].type, name);
    if (!before || !after || strcmp(before, after) == 0)
        return false;
    draft_note(draft, "%s: recorded with %s=%s, then %s; %s.", measure_name(kind), name, before,
               after, consequence);
    return true;
}

/* What can be compared of two sides that were recorded as they were. */
struct terms {
    bool has_rates, has_stacks, has_same_source;
    int64_t threshold;
    double exposures[SIDES];
};

static void settle_source(struct draft *draft, enum sample_kind kind,
                          const struct sampler samplers[SIDES], struct terms *terms)
{
    bool is_counted = sample_kinds[kind].unit == UNIT_NONE;
    terms->has_same_source = have_same_source(samplers, kind);
    if (terms->has_same_source) {
        bool is_throttled = setting_differs(draft, kind, samplers, "throttle",
                                            is_counted ? "only shares are compared"
                                                       : "the samples' weights make up for that");
        terms->has_rates &= !(is_counted && is_throttled);
        return;
    }
    g_autofree char *before = describe_source(&samplers[BEFORE]);
    g_autofree char *after = describe_source(&samplers[AFTER]);
    draft_note(draft,
               "%s: sampled by %s, then by %s; only the shares of application code are "
               "compared, and the samplers' biases may show as changes.",
               measure_name(kind), before, after);
    terms->has_rates = false;
}

static void settle_exposures(struct draft *draft, enum sample_kind kind,
                             const struct sampler samplers[SIDES], struct terms *terms)
{
    for (enum side side = 0; side < SIDES; side++) {
        terms->exposures[side] = (double)samplers[side].extent.length / SECOND;
        if (terms->has_rates && terms->exposures[side] == 0) {
            draft_note(draft, "%s: %s covers no known length of time; only shares are compared.",
                       measure_name(kind), draft->query->labels[side]);
            terms->has_rates = false;
        }
    }
    double before = (double)samplers[BEFORE].period, after = (double)samplers[AFTER].period;
    if (!terms->has_rates || before == after || before == 0 || after == 0)
        return;
    terms->exposures[AFTER] *= before / after;
    draft_note(draft, "%s: sampled every %g ms, then every %g ms; figures are scaled to the first.",
               measure_name(kind), before / MILLISECOND, after / MILLISECOND);
}

static struct terms settle_terms(struct draft *draft, enum sample_kind kind,
                                 const struct sampler samplers[SIDES])
{
    struct terms terms = {.has_rates = draft->query->contrast != CONTRAST_ROWS &&
                                       !sample_kinds[kind].is_census};
    settle_source(draft, kind, samplers, &terms);
    settle_exposures(draft, kind, samplers, &terms);
    terms.has_stacks =
        !setting_differs(draft, kind, samplers, "stackTrace", "methods are not compared");
    if (samplers[BEFORE].threshold != samplers[AFTER].threshold &&
        sample_kinds[kind].unit == UNIT_NANOSECONDS) {
        terms.threshold = MAX(samplers[BEFORE].threshold, samplers[AFTER].threshold);
        setting_differs(draft, kind, samplers, "threshold",
                        "events under the higher one are left out of both");
    }
    return terms;
}

static struct blame_rules rules_for(enum sample_kind kind)
{
    /* Threads that are always busy leave a method's rate little room to rise. */
    static const struct blame_rules work = {0.25, 0.05, 0.02, 0, .blames_bulk = true};
    /* Samples are taken where a buffer fills, which favours other sites from run to run. */
    static const struct blame_rules memory = {0.25, 0.25, 0.05, 64 * 1024, .blames_bulk = true};
    /* Waits grow much faster than the load does. */
    static const struct blame_rules waits = {1, 1, 0.05, 10 * MILLISECOND, .blames_bulk = true};
    enum unit unit = sample_kinds[kind].unit;
    return unit == UNIT_BYTES                             ? memory
           : unit == UNIT_NONE || kind == SAMPLE_CPU_TIME ? work
                                                          : waits;
}

static bool has_both_sides(const struct balance *balance)
{
    return balance->total.sides[BEFORE].weight > 0 && balance->total.sides[AFTER].weight > 0;
}

static void add_total(struct draft *draft, struct change total, unsigned verdicts)
{
    if (change_is_significant(&total) && !(verdicts & 1U << total.verdict)) {
        total.verdict = VERDICT_UNIFORM;
        if (total.measure <= SAMPLE_ALLOC && total.impact > -1 && isfinite(total.impact))
            draft->drift = MAX(draft->drift, MAX(1 + total.impact, 1 / (1 + total.impact)));
    }
    draft_add(draft, total);
}

static void add_changes(struct draft *draft, const struct gathering *gathering,
                        const struct terms *terms)
{
    enum sample_kind kind = gathering->kind;
    struct blame_rules rules = rules_for(kind);
    rules.progress = draft->query->progress;
    struct change model = {kind, SUBJECT_METHOD, .unit = sample_kinds[kind].unit};
    struct balance *stacks = gathering->balances[SUBJECT_METHOD];
    rules.needs_application = !terms->has_same_source;
    unsigned verdicts = terms->has_stacks ? draft_blame(draft, stacks, &rules, model) : 0;
    /* A pool that does all the work would otherwise answer for any slowdown of the host. */
    rules.blames_bulk = verdicts & (1U << VERDICT_MORE | 1U << VERDICT_LESS);
    for (model.subject++; terms->has_same_source && (int)model.subject < SAMPLE_SUBJECTS;
         model.subject++)
        verdicts |= draft_blame(draft, gathering->balances[model.subject], &rules, model);
    bool is_trivial = stacks->entries->len == 0 && draft->query->contrast != CONTRAST_TRACES;
    if (terms->has_rates && !is_trivial)
        add_total(draft, draft_judge_total(draft, stacks, &rules, model), verdicts);
}

static void compare_recorded(struct draft *draft, enum sample_kind kind,
                             const struct sampler samplers[SIDES])
{
    struct terms terms = settle_terms(draft, kind, samplers);
    g_autoptr(Balance) stacks = balance_new();
    g_autoptr(Balance) objects = balance_new();
    g_autoptr(Balance) threads = balance_new();
    /* Idle threads park too, so all parks count only if they were asked for. */
    bool needs_lock = kind == SAMPLE_PARK && !(draft->query->measures & 1U << kind);
    struct gathering gathering = {
        draft->query, kind, terms.threshold, needs_lock, {stacks, objects, threads}};
    for (enum side side = 0; side < SIDES; side++)
        gather_samples(&gathering, side, &samplers[side].extent);
    for (unsigned subject = 0; subject < SAMPLE_SUBJECTS; subject++)
        balance_close(gathering.balances[subject], terms.has_rates ? terms.exposures : NULL);
    if (!terms.has_rates && !has_both_sides(stacks)) {
        if (stacks->entries->len > 0)
            draft_note(draft, "%s: not compared, since all its samples are in %s.",
                       measure_name(kind), draft->query->labels[balance_entry(stacks, 0)->side]);
        return;
    }
    add_changes(draft, &gathering, &terms);
    draft->comparison->compared |= 1U << kind;
    draft->comparison->stacks[kind] = g_steal_pointer(&stacks);
}

void compare_samples(struct draft *draft, enum sample_kind kind)
{
    struct sampler samplers[SIDES] = {find_sampler(draft, BEFORE, kind),
                                      find_sampler(draft, AFTER, kind)};
    bool has[SIDES] = {samplers[BEFORE].type, samplers[AFTER].type};
    if (draft_has_both(draft, kind, has, sample_kinds[kind].remedy))
        compare_recorded(draft, kind, samplers);
    for (enum side side = 0; side < SIDES; side++)
        extent_clear(&samplers[side].extent);
}
