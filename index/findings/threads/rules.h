/* The rules about what threads do, and what they wait for. */
#pragma once

#include "index/findings/rule.h"

extern const struct rule lock_contention_rule, deadlock_rule, cpu_spike_rule, pinning_rule,
    slow_io_rule, exceptions_rule;
