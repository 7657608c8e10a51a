#include "index/findings/rule.h"

const struct rule *const thread_rules[] = {NULL};
