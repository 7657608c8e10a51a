/* Floods of exceptions. The JVM counts them all, but writes events for few of them or for none. */
#include "index/findings/threads/blame.h"
#include "index/findings/threads/rules.h"

#define STATISTICS "jdk.ExceptionStatistics"
#define THROW "jdk.JavaExceptionThrow"

/* Filling in a stack trace and unwinding, at a server's usual depth. */
#define COST_OF_ONE (10 * MILLISECOND / 1000)

enum {
    NOTED_RATE = 200, /* a second */
    NOTED_COUNT = 2000,
    PROBLEM_RATE = 1000,
    PROBLEM_COUNT = 5000,
    FEWEST_WITNESSES = 3,
    MOST_WITNESSES = 5000
};

/* Samples catch a throwable being made, where no event says so. */
#define SAMPLES                                                                           \
    "jdk.ObjectAllocationSample", "jdk.ObjectAllocationInNewTLAB", "jdk.ExecutionSample", \
        "jdk.CPUTimeSample"

struct flood {
    int64_t from, to, count;
    int64_t busy_time; /* leaves out the calm between bursts */
    double peak_rate;
};

struct total {
    int64_t ts, count;
};

static int compare_totals(gconstpointer left, gconstpointer right)
{
    int64_t one = ((const struct total *)left)->ts, other = ((const struct total *)right)->ts;
    return (one > other) - (one < other);
}

static double rate_of(int64_t count, int64_t time)
{
    return (double)count * SECOND / (double)MAX(time, 1);
}

/* The periods between the JVM's running totals in which the rate is at least that. */
static struct flood flood_above(const GArray *totals, double least_rate)
{
    struct flood flood = {0};
    for (unsigned i = 1; i < totals->len; i++) {
        const struct total *now = &g_array_index(totals, struct total, i), *before = now - 1;
        double rate = rate_of(now->count - before->count, MAX(now->ts - before->ts, SECOND / 2));
        if (rate <= least_rate)
            continue;
        flood.from = flood.count ? flood.from : before->ts;
        flood.to = now->ts;
        flood.count = saturating_add(flood.count, now->count - before->count);
        flood.busy_time += now->ts - before->ts;
        flood.peak_rate = MAX(flood.peak_rate, rate);
    }
    return flood;
}

static struct flood counted_flood(struct context *context)
{
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(struct total));
    g_autoptr(Reading) reading = reading_open(context, STATISTICS, SCOPE_SELECTED);
    while (reading_next(reading)) {
        struct total total = {reading->ts, reading_integer(reading, "throwables", -1)};
        if (total.count >= 0)
            g_array_append_val(totals, total);
    }
    g_array_sort(totals, compare_totals);
    return flood_above(totals, MIN(flood_above(totals, 0).peak_rate / 10, PROBLEM_RATE));
}

/* For want of the JVM's totals. It is a lower bound. */
static struct flood recorded_flood(struct context *context)
{
    struct flood flood = {.from = INT64_MAX, .to = INT64_MIN};
    g_autoptr(Reading) reading = reading_open(context, THROW, SCOPE_SELECTED);
    for (; reading_next(reading); flood.count++) {
        flood.from = MIN(flood.from, reading->ts);
        flood.to = MAX(flood.to, reading->ts + 1);
    }
    flood.busy_time = flood.count ? MAX(flood.to - flood.from, SECOND) : 0;
    return flood;
}

struct origin {
    char *type;
    struct location site;
};

static bool is_throwable_name(const char *name, size_t length)
{
    g_autofree char *type = g_strndup(name, length);
    return g_str_has_suffix(type, "Exception") || g_str_has_suffix(type, "Error") ||
           g_str_has_suffix(type, "Throwable");
}

/* The length of the class's name, if the frame is one of those that make a throwable; else 0. */
static size_t making_length(const char *method, const char *type)
{
    const char *dot = strrchr(method, '.');
    if (!dot || (strcmp(dot, ".<init>") != 0 && strcmp(dot, ".fillInStackTrace") != 0))
        return 0;
    size_t length = (size_t)(dot - method);
    bool is_type = type && strlen(type) == length && strncmp(method, type, length) == 0;
    return is_type || is_throwable_name(method, length) ? length : 0;
}

/* An exception's own constructor is application code too, so the site is the first beyond it. */
static struct origin origin_of(struct context *context, uint64_t stack, const char *type)
{
    g_autoptr(GArray) frames = context_frames(context, stack);
    struct origin origin = {g_strdup(type), {0}};
    for (unsigned i = 0; i < frames->len && !origin.site.is_application; i++) {
        struct location frame = g_array_index(frames, struct location, i);
        if (!origin.site.method && is_throwable_tracer(type_short_name(frame.method)))
            continue;
        size_t length = making_length(frame.method, type);
        if (length && !type) {
            g_free(origin.type);
            origin.type = g_strndup(frame.method, length);
        }
        if (length || frame.is_application || !origin.site.method)
            origin.site = length ? (struct location){0} : frame;
    }
    return origin;
}

/* Events that show a throwable being made. Each item's label is its type, if the event has one. */
struct witnesses {
    struct sums *by_stack, *by_site, *by_thread;
};

static void hear(struct context *context, const char *type_name, const struct flood *flood,
                 struct witnesses *witnesses)
{
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_SELECTED);
    uint64_t stride = reading->type ? reading->type->count / MOST_WITNESSES + 1 : 1;
    for (uint64_t seen = 0; reading_next(reading); seen++) {
        if (seen % stride || reading->ts < flood->from || reading->ts > flood->to)
            continue;
        struct sums_item item = sums_item_of(reading);
        const char *allocated = reading_text(reading, "objectClass");
        item.weight = 1;
        item.label = allocated && is_throwable_name(allocated, strlen(allocated))
                         ? allocated
                         : reading_text(reading, "thrownClass");
        sums_add(witnesses->by_stack, (struct sums_key){item.stack, item.feedlet}, item);
    }
}

static void sort_by_site(struct context *context, struct witnesses *witnesses)
{
    for (unsigned i = 0; i < witnesses->by_stack->entries->len; i++) {
        const struct sums_entry *entry = witnesses->by_stack->entries->pdata[i];
        struct sums_item item = entry->heaviest;
        struct origin origin = origin_of(context, item.stack, item.label);
        item.weight = entry->count;
        if (origin.type) {
            sums_add(witnesses->by_site, sums_key(origin.site.method), item);
            sums_add_by_thread(witnesses->by_thread, item);
        }
        g_free(origin.type);
    }
}

static void blame(struct context *context, struct finding *finding, const struct flood *flood)
{
    g_autoptr(Sums) by_stack = sums_new();
    g_autoptr(Sums) by_site = sums_new();
    g_autoptr(Sums) by_thread = sums_new();
    struct witnesses witnesses = {by_stack, by_site, by_thread};
    bool has_events = context_type(context, THROW);
    for (const char *const *type = has_events ? WORDS(THROW) : WORDS(SAMPLES); *type; type++)
        hear(context, *type, flood, &witnesses);
    sort_by_site(context, &witnesses);
    const struct sums_entry *site = sums_greatest(by_site);
    if (!site || site->sum < FEWEST_WITNESSES || site->sum < by_site->sum / 4)
        return;
    struct origin origin = origin_of(context, site->heaviest.stack, site->heaviest.label);
    finding_blame(finding, has_events ? STRENGTH_CERTAIN : STRENGTH_LIKELY,
                  leading_thread(context, by_thread), origin.site, origin.type);
    finding_evidence(finding, "This method has %s of the %s that show one being made.",
                     spell_percent((double)site->sum / (double)by_site->sum).text,
                     has_events ? "events" : spell_amount(by_site->sum, "sample").text);
    g_free(origin.type);
}

static void advise(struct context *context, struct finding *finding)
{
    const struct event_type *events = context_type(context, THROW);
    if (finding->method)
        finding_next(finding,
                     "Fix what fails in %s, or test for it there instead of catching: each "
                     "exception walks the stack.",
                     finding->method);
    else if (events)
        finding_next(finding, "No one site stands out. Group the events by class or by stack.");
    else
        finding_next(finding, "To see who throws them, record with %s#enabled=true.", THROW);
    events = events ? events : context_type(context, STATISTICS);
    finding_jump_to_events(finding, events->name);
}

static void examine(struct context *context)
{
    struct flood flood = counted_flood(context);
    bool is_counted = flood.count > 0;
    flood = is_counted ? flood : recorded_flood(context);
    double rate = rate_of(flood.count, flood.busy_time);
    if (flood.count < NOTED_COUNT || rate < NOTED_RATE)
        return;
    bool is_lasting =
        flood.count >= PROBLEM_COUNT && rate_of(flood.count, context_span(context)) >= NOTED_RATE;
    struct finding *finding = context_report(
        context, is_lasting && rate >= PROBLEM_RATE ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = flood.from;
    finding->dur = flood.to - flood.from;
    finding->cost = MIN(flood.count, INT64_MAX / COST_OF_ONE) * COST_OF_ONE;
    finding->explains = "allocation";
    finding_summary(finding, "%s%s exceptions a second were thrown, for %s",
                    is_counted ? "" : "At least ", spell_count((int64_t)MIN(rate, 1e18)).text,
                    spell_span(flood.busy_time).text);
    if (is_counted)
        finding_evidence(finding, "The JVM counted %s, and %s a second at the peak.",
                         spell_count(flood.count).text,
                         spell_count((int64_t)MIN(flood.peak_rate, 1e18)).text);
    else
        finding_evidence(finding, "That is from %s events, which may be throttled.",
                         spell_count(flood.count).text);
    blame(context, finding, &flood);
    advise(context, finding);
}

const struct rule exceptions_rule = {
    .kind = "exceptions", .types = RULE_TYPES(STATISTICS, THROW, SAMPLES), .examine = examine};
