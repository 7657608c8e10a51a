/* A code cache that filled up, after which hot methods stay interpreted. */
#include "index/findings/system/rules.h"

static void report(struct context *context, const struct reading *reading, const struct sums *fills,
                   bool is_timed)
{
    const struct sums_entry *worst = sums_greatest(fills);
    int64_t size = context_last_integer(context, "jdk.CodeCacheConfiguration", "reservedSize");
    struct finding *finding = context_report(context, SEVERITY_PROBLEM);
    finding->ts = is_timed ? worst->from : FINDING_TIMELESS;
    finding->dur = is_timed ? worst->to - worst->from : 0;
    finding->cost = context->to - (is_timed ? MIN(worst->from, context->to) : context->from);
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0}, worst->heaviest.label);
    finding_summary(finding, "The code cache filled up, which stops compilation");
    finding_evidence(finding, "It was full %s%s.",
                     spell_amount(is_timed ? fills->count : worst->heaviest.weight, "time").text,
                     is_timed ? "" : " since the JVM started");
    if (size > 0)
        finding_evidence(finding, "It has %s.", spell_bytes((double)size).text);
    finding_next(finding, "Raise -XX:ReservedCodeCacheSize; twice the size is a good start.");
    finding_jump_to_events(finding, reading->type->name);
}

static bool look_in(struct context *context, const char *type_name, bool is_timed)
{
    g_autoptr(Sums) fills = sums_new();
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_RANGE);
    while (reading_next(reading)) {
        const char *heap = reading_text(reading, "codeBlobType");
        int64_t count = is_timed ? 1 : reading_integer(reading, "fullCount", 0);
        if (count > 0)
            sums_add(fills, sums_key(heap), (struct sums_item){count, reading->ts, .label = heap});
    }
    if (fills->count > 0)
        report(context, reading, fills, is_timed);
    return fills->count > 0;
}

static void examine(struct context *context)
{
    if (!look_in(context, "jdk.CodeCacheFull", true))
        look_in(context, "jdk.CodeCacheStatistics", false);
}

const struct rule code_cache_rule = {
    .kind = "code-cache",
    .types =
        RULE_TYPES("jdk.CodeCacheFull", "jdk.CodeCacheStatistics", "jdk.CodeCacheConfiguration"),
    .examine = examine};
