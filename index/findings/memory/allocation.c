/* One site allocates so fast that it costs processor time and collections. */
#include "index/memory/allocation.h"
#include "index/findings/memory/rules.h"
#include "index/memory/usage.h"

#define NOTABLE_RATE (100 * MEBIBYTE) /* a second, by the one site */
#define HARMFUL_RATE (400 * MEBIBYTE)
#define LEAST_BYTES (512 * MEBIBYTE)
#define LEAST_SHARE 0.4
#define HARMFUL_PAUSE_SHARE 0.02
#define STRAINED_PAUSE_SHARE 0.005 /* harmful together with HARMFUL_RATE */
#define LEAST_BOXED_SHARE 0.25
#define LEAST_CALM_SHARE 0.15     /* of the span, for there to be a usual rate */
#define NANOSECONDS_PER_BYTE 0.05 /* to clear and fill new memory, at best */
#define BURST_FACTOR 3

enum {
    LEAST_SAMPLES = 20
};

struct storm {
    int64_t from, to;
    double bytes;
    double usual_rate; /* outside it; NaN if it is the whole span */
};

struct toll {
    int64_t pauses, all_pauses; /* the collections that allocation set off, and all */
    uint64_t count;
};

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double rate_of(double bytes, int64_t span)
{
    return bytes * (double)SECOND / (double)MAX(span, 1);
}

/* The stretch that most exceeds `bar` bytes a column. */
static struct storm find_excess(const struct allocation *allocation, double bar)
{
    const struct axis *axis = &allocation->axis;
    struct storm best = {0};
    double best_excess = 0;
    double bytes = 0;
    for (unsigned first = 0, column = 0; column < axis->columns; column++) {
        bytes += allocation->bytes[column];
        double excess = bytes - bar * (column + 1 - first);
        if (excess > best_excess)
            best =
                (struct storm){axis_time(axis, first), axis_time(axis, column + 1), .bytes = bytes};
        best_excess = MAX(best_excess, excess);
        first = excess > 0 ? first : column + 1;
        bytes = excess > 0 ? bytes : 0;
    }
    best.usual_rate =
        rate_of(allocation->total - best.bytes, axis->to - axis->from - (best.to - best.from));
    return best;
}

static bool is_burst(const struct axis *axis, const struct storm *storm)
{
    int64_t span = storm->to - storm->from;
    return storm->bytes >= LEAST_BYTES && span >= SECOND / 2 &&
           (double)span <= (1 - LEAST_CALM_SHARE) * (double)(axis->to - axis->from) &&
           rate_of(storm->bytes, span) >= BURST_FACTOR * storm->usual_rate;
}

/* A short burst stands out from the median, and a long one from the mean. Else it is the whole. */
static struct storm find_storm(const struct allocation *allocation)
{
    const struct axis *axis = &allocation->axis;
    g_autofree double *sorted = g_memdup2(allocation->bytes, axis->columns * sizeof(double));
    qsort(sorted, axis->columns, sizeof(double), by_value);
    double mean = allocation->total / axis->columns;
    const double bars[] = {MAX(BURST_FACTOR * sorted[axis->columns / 2], mean), mean / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(bars); i++) {
        struct storm storm = find_excess(allocation, bars[i]);
        if (is_burst(axis, &storm))
            return storm;
    }
    return (struct storm){axis->from, axis->to, allocation->total, NAN};
}

/* A full collection is the fault of what stays alive, or of a heap that is too small. */
static bool is_set_off_by_allocation(const struct pause *pause)
{
    return !mentions(pause->name, "Full|Old") &&
           !mentions(pause->cause, "System.gc|Heap Inspection|Heap Dump|Diagnostic|Metadata|"
                                   "JvmtiEnv|CodeCache|Periodic");
}

static struct toll find_toll(const struct context *context, const struct storm *storm)
{
    struct toll toll = {0};
    struct pause_query query = context_pause_query(context, PAUSE_GC);
    query.selection = (struct selection){.from = storm->from, .to = storm->to};
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    const char *name = NULL, *cause = NULL; /* pauses come in long runs of the same */
    bool is_set_off = true;
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        if (pause->name != name || pause->cause != cause)
            is_set_off = is_set_off_by_allocation(pause);
        name = pause->name, cause = pause->cause;
        toll.all_pauses = saturating_add(toll.all_pauses, pause_total(pause));
        toll.pauses = saturating_add(toll.pauses, is_set_off ? pause_total(pause) : 0);
        toll.count += is_set_off;
    }
    return toll;
}

static bool is_harmful(const struct storm *storm, double pauses)
{
    return pauses >= HARMFUL_PAUSE_SHARE * (double)(storm->to - storm->from) &&
           pauses >= (double)FELT_DELAY;
}

/* A busy service may always allocate fast, so a rate alone is no problem. */
static bool is_excessive(const struct storm *storm, double rate, double pauses)
{
    int64_t span = storm->to - storm->from;
    return rate >= HARMFUL_RATE && span >= SECOND &&
           (!isnan(storm->usual_rate) || pauses >= STRAINED_PAUSE_SHARE * (double)span);
}

/* NULL if `bytes` of the storm are too few to mention. */
static struct finding *report(struct context *context, const struct storm *storm, double bytes)
{
    int64_t span = storm->to - storm->from;
    double rate = rate_of(bytes, span);
    if (bytes < LEAST_BYTES || rate < NOTABLE_RATE)
        return NULL;
    struct toll toll = find_toll(context, storm);
    double pauses = (double)toll.pauses * bytes / MAX(storm->bytes, bytes);
    bool hurts = is_harmful(storm, pauses);
    struct finding *finding = context_report(
        context, hurts || is_excessive(storm, rate, pauses) ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = storm->from;
    finding->dur = span;
    finding->cost =
        saturating_add(cost_of_stop((int64_t)MIN(pauses, (double)span)),
                       (int64_t)MIN(bytes * NANOSECONDS_PER_BYTE, (double)DUR_GREATEST));
    bool has_most_pauses = toll.pauses > toll.all_pauses / 2;
    bool is_sudden = !isnan(storm->usual_rate);
    if (has_most_pauses && hurts)
        finding->explains = is_sudden ? "gc-pause|cpu-spike" : "gc-pause";
    else if (is_sudden)
        finding->explains = "cpu-spike";
    finding_evidence(finding, "The JVM allocated %s in %s.", spell_bytes(storm->bytes).text,
                     spell_span(span).text);
    if (!isnan(storm->usual_rate))
        finding_evidence(finding, "At other times it allocated %s/s.",
                         spell_bytes(storm->usual_rate).text);
    if (toll.count > 0)
        finding_evidence(finding, "%s to collect it took %s.",
                         spell_amount((int64_t)toll.count, "pause").text,
                         spell_span(toll.pauses).text);
    return finding;
}

static struct usage *read_usage(const struct context *context, const struct allocation *allocation,
                                const struct storm *storm)
{
    struct selection selection = context->selection;
    selection.from = storm->from;
    selection.to = storm->to;
    g_autoptr(GArray) tally =
        usage_tally(context->snapshot, &selection, SAMPLE_ALLOC, context->progress);
    allocation_discount(allocation, storm->from, storm->to, tally);
    return usage_of_tally(context->snapshot, context->jvm_id, tally, NULL, context->progress);
}

static bool is_box(const char *class_name)
{
    static const char *const boxes[] = {"java.lang.Integer",
                                        "java.lang.Long",
                                        "java.lang.Double",
                                        "java.lang.Float",
                                        "java.lang.Short",
                                        "java.lang.Character",
                                        NULL};
    return class_name && g_strv_contains(boxes, class_name);
}

#define BOXING_ADVICE "This is autoboxing: keep the numbers in primitive variables and arrays."

/* False if no site stands out. */
static bool blame_site(struct context *context, const struct allocation *allocation,
                       const struct storm *storm, const struct usage *usage)
{
    g_autoptr(GArray) sites = usage_groups(usage, USAGE_SITE);
    const struct usage_group *site = (const struct usage_group *)sites->data;
    if (sites->len == 0 || site->count < LEAST_SAMPLES || site->bytes < LEAST_SHARE * usage->bytes)
        return false;
    struct finding *finding = report(context, storm, site->bytes);
    if (!finding)
        return false;
    const char *thread = usage_main_name(site, USAGE_THREAD);
    const char *class_name = usage_main_name(site, USAGE_CLASS);
    finding_summary(finding, "One site allocated %s/s, %s of all",
                    spell_bytes(rate_of(site->bytes, finding->dur)).text,
                    spell_percent(site->bytes / usage->bytes).text);
    finding_blame(finding, STRENGTH_LIKELY, thread ? thread : usage_main_name(site, USAGE_POOL),
                  location_of_frame(usage->book, site->heaviest->site), class_name);
    finding_evidence(finding, "The site has %s in %s samples.", spell_bytes(site->bytes).text,
                     spell_count((int64_t)site->count).text);
    if (allocation->carried > site->bytes / 10)
        finding_evidence(finding,
                         "Threads' first samples, which carry %s from earlier, are left out.",
                         spell_bytes(allocation->carried).text);
    if (is_box(class_name))
        finding_next(finding, BOXING_ADVICE);
    else
        finding_next(finding,
                     "Reuse the %s that this line allocates, size them once, or call it less.",
                     class_name ? class_name : "objects");
    jump_to_memory(finding, "sites");
    return true;
}

/* Boxing is one habit, though it is spread over many sites. */
static void blame_boxing(struct context *context, const struct storm *storm,
                         const struct usage *usage)
{
    g_autoptr(GArray) classes = usage_groups(usage, USAGE_CLASS);
    const struct usage_group *commonest = NULL;
    double bytes = 0;
    for (unsigned i = 0; i < classes->len; i++) {
        const struct usage_group *group = &g_array_index(classes, struct usage_group, i);
        if (is_box(group->name)) {
            commonest = commonest ? commonest : group;
            bytes += group->bytes;
        }
    }
    if (!commonest || commonest->count < LEAST_SAMPLES || bytes < LEAST_BOXED_SHARE * usage->bytes)
        return;
    struct finding *finding = report(context, storm, bytes);
    if (!finding)
        return;
    finding_summary(finding, "Boxed numbers took %s/s, %s of all allocation",
                    spell_bytes(rate_of(bytes, finding->dur)).text,
                    spell_percent(bytes / usage->bytes).text);
    finding_blame(finding, STRENGTH_LIKELY, NULL, (struct location){0}, commonest->name);
    if (commonest->main_names[USAGE_SITE])
        finding_evidence(finding, "The busiest site is %s, with %s.",
                         commonest->main_names[USAGE_SITE],
                         spell_bytes(commonest->main_bytes[USAGE_SITE]).text);
    finding_next(finding, BOXING_ADVICE);
    jump_to_memory(finding, "classes");
}

/* What each thread allocated between the JVM's reports, from the storm's start on. */
static struct sums *count_gains(struct context *context, const struct storm *storm)
{
    struct sums *gains = sums_new();
    g_autofree int64_t *latest = g_new0(int64_t, context->snapshot->feedlet_count + 1);
    g_autoptr(Reading) reading = reading_open(context, "jdk.ThreadAllocationStatistics", SCOPE_ALL);
    for (int64_t first_report = TS_GREATEST; reading_next(reading);) {
        first_report = MIN(first_report, reading->ts); /* which has all since each thread began */
        uint32_t feedlet = reading_thread_field(reading, "thread");
        int64_t allocated = CLAMP(reading_integer(reading, "allocated", 0), 0, DUR_GREATEST);
        if (allocated > latest[feedlet] && reading->ts > storm->from &&
            reading->ts > first_report + SECOND / 10)
            sums_add(gains, (struct sums_key){.first = feedlet},
                     (struct sums_item){allocated - latest[feedlet], .feedlet = feedlet});
        latest[feedlet] = MAX(latest[feedlet], allocated);
    }
    return gains;
}

/* Without samples, the JVM's own totals can still name the thread. */
static void blame_thread(struct context *context, const struct storm *storm)
{
    g_autoptr(Sums) gains = count_gains(context, storm);
    const struct sums_entry *most = sums_greatest(gains);
    bool is_one_thread = most && most->sum > gains->sum / 2 && (double)most->sum > storm->bytes / 2;
    if (!is_one_thread && (rate_of(storm->bytes, storm->to - storm->from) < HARMFUL_RATE ||
                           !is_harmful(storm, (double)find_toll(context, storm).pauses)))
        return;
    struct finding *finding = report(context, storm, storm->bytes);
    if (!finding)
        return;
    finding_summary(finding, "The heap filled at %s/s or more",
                    spell_bytes(rate_of(storm->bytes, finding->dur)).text);
    if (is_one_thread) {
        finding_blame(finding, STRENGTH_LIKELY, context_thread(context, most->heaviest.feedlet),
                      (struct location){0}, NULL);
        finding_evidence(finding, "One thread allocated %s.", spell_bytes((double)most->sum).text);
    } else {
        /* The pauses are reported as such, and this only adds their background. */
        finding->severity = SEVERITY_NOTE;
        finding->explains = NULL;
    }
    finding_next(finding, "Cannot tell the site. %s", sample_kinds[SAMPLE_ALLOC].remedy);
    jump_to_memory(finding, "footprint");
}

static void examine(struct context *context)
{
    if (!context->is_span_known)
        return;
    const GPtrArray *levels = context_levels(context);
    const struct axis axis = {context->from, context->to, GROWTH_COLUMNS};
    g_autoptr(Allocation) allocation =
        allocation_read(context->snapshot, &context->selection, context->jvm_id, &axis,
                        levels_find(levels, LEVEL_HEAP), context->progress);
    struct storm storm = find_storm(allocation);
    if (storm.bytes < LEAST_BYTES || rate_of(storm.bytes, storm.to - storm.from) < NOTABLE_RATE)
        return;
    if (!allocation->is_sampled) {
        blame_thread(context, &storm);
        return;
    }
    g_autoptr(Usage) usage = read_usage(context, allocation, &storm);
    if (!blame_site(context, allocation, &storm, usage))
        blame_boxing(context, &storm, usage);
}

static void add_types(struct type_mask *mask)
{
    levels_add_needed_types(mask);
    sample_kind_add_types(SAMPLE_ALLOC, mask);
}

const struct rule allocation_rule = {"allocation", RULE_TYPES("jdk.ThreadAllocationStatistics"),
                                     add_types, examine};
