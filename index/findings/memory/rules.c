#include "index/findings/memory/rules.h"

#define START_UP (300 * SECOND)
#define START_UP_CLASS_GROWTH 1.1

const struct rule *const memory_rules[] = {&allocation_rule,  &leak_rule,          &class_leak_rule,
                                           &thread_leak_rule, &native_memory_rule, NULL};

struct location location_of_frame(const struct frame_book *book, const struct named_frame *site)
{
    if (!site)
        return (struct location){0};
    return (struct location){frame_book_at(book, site->method)->name, site->line,
                             site->origin == FRAME_OF_APPLICATION};
}

void jump_to_memory(struct finding *finding, const char *list)
{
    finding_jump(finding, "Memory");
    finding_jump_key(finding, "list", "%s", list);
    finding_jump_key(finding, "jvm", "%u", finding->jvm_id);
}

struct finding *report_growth(struct context *context, enum severity severity,
                              const struct growth *growth, const char *list)
{
    struct finding *finding = context_report(context, severity);
    finding->ts = growth->start.ts;
    finding->dur = growth->end.ts - growth->start.ts;
    jump_to_memory(finding, list);
    return finding;
}

int64_t cost_of_share(const struct context *context, double share)
{
    return cost_of_stop((int64_t)(CLAMP(share, 0, 1) * (double)context_span(context)));
}

bool is_starting_up(const struct context *context, const GPtrArray *levels,
                    const struct growth *growth)
{
    const struct level *classes = levels_find(levels, LEVEL_CLASSES);
    if (!classes ||
        (context->jvm->start_ts && growth->start.ts - context->jvm->start_ts > START_UP))
        return false;
    double settled = classes->cells[axis_column(&classes->axis, growth->settled.ts)].greatest;
    return classes->last.value >
           START_UP_CLASS_GROWTH * (isnan(settled) ? classes->first.value : settled);
}
