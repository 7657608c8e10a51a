/* The Safepoints view as a whole table. Its Pause pane gives every pause. */
#pragma once

#include "viewer/output/tabulation.h"

bool safepoints_tabulate(const struct tabulation *table, GError **error);
