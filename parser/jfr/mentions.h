/* Where each thread is first mentioned, since events are not decoded in the order of the file. */
#pragma once

#include "parser/batch.h"

/* A zeroed struct has none. */
struct jfr_mentions {
    GArray *first_by_constant; /* uint64_t: a place in the file, which is never 0; or 0 */
};

/* `threads` are constants of the batch: the values of the `field`th field of some events. */
void jfr_mentions_add(struct jfr_mentions *mentions, const struct batch *batch, unsigned field,
                      const uint64_t *threads, const uint64_t *ordinals, uint32_t count);

/* Sets batch->thread_order, and leaves no mentions. */
void jfr_mentions_finish(struct jfr_mentions *mentions, struct batch *batch);
