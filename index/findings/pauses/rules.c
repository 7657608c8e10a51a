#include "index/findings/pauses/rules.h"

const struct rule *const pause_rules[] = {
    &stuck_safepoint_rule, &time_to_safepoint_rule, &gc_pause_rule, &allocation_stall_rule,
    &vm_operation_rule,    &unexplained_stop_rule,  NULL,
};
