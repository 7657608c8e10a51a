/* Events are decoded with their times in ticks. This sink converts them a column at a time. */
#pragma once

#include "parser/jfr/chunk.h"

struct jfr_clock_sink {
    struct sink sink;
    struct sink *next;
    const struct jfr_chunk *chunk;
    int64_t last_end; /* of the chunk's header, and of the events so far */
};

/* One to put in front of the batch's own. */
struct jfr_clock_sink jfr_clock_sink_for(const struct jfr_chunk *chunk, const struct batch *batch);
