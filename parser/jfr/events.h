/* Decodes a run of a chunk's records into blocks of events. */
#pragma once

#include "parser/format.h"
#include "parser/jfr/chunk.h"

/* A task for the records from `start` to `end`, which are offsets in the source. */
struct task *jfr_events_task(struct jfr_chunk *chunk, uint64_t start, uint64_t end,
                             const struct type_mask *mask);

enum {
    JFR_READ_AHEAD = 128 * 1024
};
