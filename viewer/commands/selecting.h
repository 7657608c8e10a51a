/* Turns --events, --from, --to and --filter into a selection, and warns if it takes nothing. */
#pragma once

#include "viewer/commands/invocation.h"

/* Of the invocation's snapshot. While a trace is followed, the options may have any name. */
bool invocation_select(struct invocation *invocation, GError **error);

/* Once the traces are whole: whether they have the names that the options give. */
bool invocation_check_names(struct invocation *invocation, GError **error);
