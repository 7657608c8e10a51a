/* Finds the frame that took a lock, since its holder's innermost frame is often a helper. */
#pragma once

#include "index/findings/threads/holder.h"

/* Moves holder->site outwards along holder->stack, as far as other events give reason to. */
void holder_find_taker(struct context *context, const GArray *waits, struct holder *holder);
