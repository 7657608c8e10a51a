/* The innermost frame of a lock's holder is often a helper. This finds the one that took the lock.
 */
#pragma once

#include "index/findings/threads/holder.h"

/* Moves holder->site outwards along holder->stack, as far as other events give reason to. */
void holder_find_taker(struct context *context, const GArray *waits, struct holder *holder);
