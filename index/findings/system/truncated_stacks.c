/* Stacks that lost their roots, which breaks up flame graphs. */
#include "index/findings/system/rules.h"
#include "index/model/describe.h"

#define NOTABLE_SHARE 0.10

enum {
    LEAST_SAMPLES = 50,
    MOST_SAMPLES = 2000 /* more would not change the answer */
};

static void examine(struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.ExecutionSample", SCOPE_SELECTED);
    uint64_t stride = reading->type ? reading->type->count / MOST_SAMPLES + 1 : 1;
    int64_t looked = 0;
    int64_t truncated = 0;
    uint64_t example = 0;
    for (uint64_t seen = 0; reading_next(reading); seen++) {
        if (seen % stride != 0)
            continue;
        looked++;
        if (stack_is_truncated(context->constants, reading_stack(reading))) {
            truncated++;
            example = reading_stack(reading);
        }
    }
    if (looked < LEAST_SAMPLES || (double)truncated < NOTABLE_SHARE * (double)looked)
        return;
    g_autoptr(GArray) frames = context_frames(context, example);
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding_summary(finding, "%s%.0f%% of the sampled stacks are cut short",
                    stride > 1 ? "About " : "", 100 * (double)truncated / (double)looked);
    finding_evidence(finding, "They end after %s, so their outermost callers are missing.",
                     spell_amount(frames->len, "frame").text);
    finding_next(finding, "Start the JVM with -XX:FlightRecorderOptions:stackdepth=%u.",
                 MIN(MAX(frames->len, 64) * 4, 2048));
    finding_jump(finding, "Flame");
}

const struct rule truncated_stacks_rule = {
    .kind = "recording", .types = RULE_TYPES("jdk.ExecutionSample"), .examine = examine};
