#include "index/findings/rule.h"

const struct rule *const system_rules[] = {NULL};
