/* The Threads view as a whole table, with every pool unfolded. */
#pragma once

#include "viewer/output/tabulation.h"

bool threads_tabulate(const struct tabulation *table, GError **error);
