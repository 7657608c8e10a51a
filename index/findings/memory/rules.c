#include "index/findings/rule.h"

const struct rule *const memory_rules[] = {NULL};
