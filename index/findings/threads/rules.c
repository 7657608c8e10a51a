#include "index/findings/threads/rules.h"

const struct rule *const thread_rules[] = {&lock_contention_rule,
                                           &deadlock_rule,
                                           &cpu_spike_rule,
                                           &pinning_rule,
                                           &slow_io_rule,
                                           &exceptions_rule,
                                           NULL};
