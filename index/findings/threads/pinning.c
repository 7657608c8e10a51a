/* Virtual threads that block without leaving their carriers. */
#include "index/findings/threads/blame.h"
#include "index/findings/threads/rules.h"
#include "index/findings/threads/standstills.h"

#define PINNED "jdk.VirtualThreadPinned"

static const char *thread_at(struct context *context, const char *method)
{
    g_autoptr(Sums) by_thread = sums_new();
    g_autoptr(Reading) reading = reading_open(context, PINNED, SCOPE_SELECTED);
    while (reading_next(reading))
        if (reading_site(reading).method == method)
            sums_add_by_thread(by_thread, sums_item_of(reading));
    return leading_thread(context, by_thread);
}

static void advise(struct context *context, struct finding *finding)
{
    enum {
        FIRST_WITH_UNPINNED_MONITORS = 24
    };
    if (!finding->method)
        finding_next(finding, "The stacks do not reach the application. Record with stack traces, "
                              "and with -XX:FlightRecorderOptions:stackdepth=256.");
    else if (context_release(context) < FIRST_WITH_UNPINNED_MONITORS)
        finding_next(finding, "Look for synchronized in this method or its callers and use a "
                              "ReentrantLock there, or move to JDK 24 or later. Class initializers "
                              "and native frames pin too.");
    else
        finding_next(finding, "A class initializer or native code is among its callers. Block "
                              "outside that, or run it on a platform thread.");
}

static void report(struct context *context, const struct sums_entry *pins)
{
    const struct sums_item *longest = &pins->heaviest;
    /* There are few carriers, and each one that is lost holds up other virtual threads. */
    int64_t cost = cost_of_stop(pins->sum);
    struct finding *finding =
        context_report(context, loss_severity(context, cost / 2, longest->weight));
    struct location site = context_site(context, longest->stack);
    g_autoptr(GArray) frames = context_frames(context, longest->stack);
    finding->cost = cost;
    finding->explains = "slow-io";
    finding->ts = pins->from;
    finding->dur = pins->to - pins->from;
    finding_blame(finding, STRENGTH_CERTAIN, thread_at(context, site.method),
                  site.is_application ? site : (struct location){0}, longest->label);
    finding_summary(finding, "Virtual threads pinned their carriers for %s",
                    spell_span(pins->sum).text);
    finding_evidence(
        finding,
        "They blocked while pinned %s, for %s at most, and their carriers could run nothing else.",
        spell_amount(pins->count, "time").text, spell_span(longest->weight).text);
    if (site.is_application)
        finding_evidence(finding, "The application's first frame is %s down.",
                         spell_amount(depth_of(frames, site.method), "frame").text);
    advise(context, finding);
    finding_jump_to_events(finding, PINNED);
}

static void examine(struct context *context)
{
    g_autoptr(Sums) by_site = sums_new();
    g_autoptr(GArray) standstills = standstills_find(context, PINNED);
    g_autoptr(Reading) reading = reading_open(context, PINNED, SCOPE_SELECTED);
    while (reading_next(reading)) {
        struct sums_item item = standstills_deduct(standstills, reading);
        item.label = reading_text(reading, "pinnedReason");
        sums_add(by_site, sums_key(reading_site(reading).method), item);
    }
    sums_sort(by_site);
    for (unsigned i = 0; i < MIN(by_site->entries->len, MOST_OF_A_KIND); i++) {
        const struct sums_entry *pins = by_site->entries->pdata[i];
        if (loss_matters(context, 2 * pins->sum, pins->heaviest.weight))
            report(context, pins);
    }
}

const struct rule pinning_rule = {
    .kind = "pinning", .types = RULE_TYPES(PINNED), .examine = examine};
