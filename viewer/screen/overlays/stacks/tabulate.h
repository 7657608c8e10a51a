/* The stack browser's saved state, and its table: a row for each thread. */
#pragma once

#include "viewer/screen/view.h"

#define STATE_DUMP "cover-dump" /* counted from 1; absent for the stacks at the cursor */
#define STATE_SEARCH "cover-search"

/* All dumps, with the place of the one that the state names. NULL if it names none of them. */
GArray *saved_dump(GKeyFile *state, const struct snapshot *snapshot, unsigned *place);

bool stacks_tabulate(const struct tabulation *table, GError **error);
