/* Memory as recordings and logs show it: levels over time, and samples of what was allocated. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops sampled_memory_view;

/* For the setting "list". */
const char *sampled_list_choice(unsigned place);
