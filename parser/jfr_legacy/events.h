/* Decodes the events in a run of a chunk's records. */
#pragma once

#include "parser/format.h"
#include "parser/jfr_legacy/chunk.h"

/* `start` and `end` are offsets in the source, at the edges of records. Borrows the mask. */
struct task *legacy_events_task(struct legacy_chunk *chunk, uint64_t start, uint64_t end,
                                const struct type_mask *mask);
