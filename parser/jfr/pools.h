/* Checkpoints: finds where each constant of a chunk lies, without decoding it. */
#pragma once

#include "parser/jfr/chunk.h"

/* Brings chunk->pools up to its header, unless another task has. Damage goes to `batch`. */
void jfr_load_pools(struct jfr_chunk *chunk, struct batch *batch);

/* Steps over one value of `type` that is stored in place. */
void jfr_skip_inline(struct jfr_cursor *cursor, const struct jfr_type *type, unsigned depth);
