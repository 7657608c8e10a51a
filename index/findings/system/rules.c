#include "index/findings/system/rules.h"

const struct rule *const system_rules[] = {
    &fatal_error_rule,      &cpu_throttling_rule,   &busy_host_rule,
    &cpu_load_rule,         &context_switches_rule, &memory_pressure_rule,
    &class_loading_rule,    &deoptimization_rule,   &code_cache_rule,
    &lost_data_rule,        &secrets_rule,          &flags_rule,
    &truncated_stacks_rule, &missing_events_rule,   NULL,
};
