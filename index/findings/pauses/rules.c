#include "index/findings/rule.h"

const struct rule *const pause_rules[] = {NULL};
