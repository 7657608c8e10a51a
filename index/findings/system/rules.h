/* The rules about the JVM's surroundings, its compiler, its flags and the recording itself. */
#pragma once

#include "index/findings/rule.h"

extern const struct rule cpu_throttling_rule, busy_host_rule, cpu_load_rule, memory_pressure_rule,
    fatal_error_rule, deoptimization_rule, code_cache_rule, flags_rule, lost_data_rule,
    truncated_stacks_rule, missing_events_rule, secrets_rule, class_loading_rule,
    context_switches_rule;

/* Whether other processes filled the machine for much of the range. It reads jdk.CPULoad. */
bool is_host_busy(struct context *context);
