/* A container near its limit of memory, or a host that swaps. */
#include "index/findings/system/rules.h"

#define NEAR_LIMIT 0.95

enum {
    NOTABLE_SWAPPING = 256 << 20
};

struct extent {
    int64_t first, last, greatest;
    int64_t greatest_ts;
};

/* All zero without events. */
static struct extent measure(struct context *context, const char *type_name, const char *field)
{
    struct extent extent = {0};
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_RANGE);
    for (bool is_first = true; reading_next(reading); is_first = false) {
        extent.last = MAX(reading_integer(reading, field, 0), 0);
        extent.first = is_first ? extent.last : extent.first;
        extent.greatest_ts = extent.last > extent.greatest ? reading->ts : extent.greatest_ts;
        extent.greatest = MAX(extent.greatest, extent.last);
    }
    return extent;
}

/* The container's own figure includes the page cache, which the kernel would give back. */
static void examine_container(struct context *context)
{
    int64_t limit = context_last_integer(context, "jdk.ContainerConfiguration", "memoryLimit");
    struct extent resident = measure(context, "jdk.ResidentSetSize", "size");
    bool is_resident = resident.greatest > 0;
    struct extent used =
        is_resident ? resident : measure(context, "jdk.ContainerMemoryUsage", "memoryUsage");
    if (limit <= 0 || (double)used.greatest < NEAR_LIMIT * (double)limit)
        return;
    struct finding *finding =
        context_report(context, is_resident ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = used.greatest_ts;
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0},
                  "the container's memory limit");
    finding_summary(finding, "The container is at %s of its memory limit",
                    spell_percent((double)used.greatest / (double)limit).text);
    finding_evidence(
        finding, "%s %s of %s. Past the limit, the kernel kills the JVM without a word.",
        is_resident ? "The JVM's resident memory reached" : "With its page cache it used",
        spell_bytes((double)used.greatest).text, spell_bytes((double)limit).text);
    finding_next(finding, "Raise the limit or lower -Xmx. -XX:NativeMemoryTracking=summary shows "
                          "what lies outside the heap.");
    finding_jump_to_events(finding,
                           is_resident ? "jdk.ResidentSetSize" : "jdk.ContainerMemoryUsage");
    finding->jump.ts = FINDING_TIMELESS;
}

static void examine_swap(struct context *context)
{
    struct extent unused = measure(context, "jdk.SwapSpace", "freeSize");
    if (unused.first - unused.last < NOTABLE_SWAPPING)
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding_summary(finding, "The host swapped out %s",
                    spell_bytes((double)(unused.first - unused.last)).text);
    finding_evidence(
        finding,
        "Free swap fell from %s to %s. A collection that touches swapped pages can take seconds.",
        spell_bytes((double)unused.first).text, spell_bytes((double)unused.last).text);
    finding_next(finding, "Leave the host more free memory, or turn swap off for this JVM.");
    finding_jump_to_events(finding, "jdk.SwapSpace");
}

static void examine(struct context *context)
{
    examine_container(context);
    examine_swap(context);
}

const struct rule memory_pressure_rule = {
    .kind = "memory-pressure",
    .types = RULE_TYPES("jdk.ResidentSetSize", "jdk.ContainerMemoryUsage", "jdk.SwapSpace"),
    .examine = examine};
