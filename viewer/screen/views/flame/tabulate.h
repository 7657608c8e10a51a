/* The Flame view as a whole table: calls in its Calls pane, and methods in the others. */
#pragma once

#include "viewer/output/tabulation.h"

bool flame_tabulate(const struct tabulation *table, GError **error);
