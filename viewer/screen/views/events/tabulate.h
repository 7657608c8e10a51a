/* The Events view as a whole table; the second lists all events whatever the state. */
#pragma once

#include "viewer/output/tabulation.h"

bool events_tabulate(const struct tabulation *table, GError **error);
bool all_events_tabulate(const struct tabulation *table, GError **error);
