/* Turns records into the events and constants of one batch. */
#pragma once

#include "parser/aos/record.h"
#include "parser/batch.h"
#include "parser/id_table.h"
#include "parser/type_mask.h"

struct emitter {
    struct batch *batch; /* with the layouts of record_layouts() */
    bool is_wanted[RECORD_TYPES];
    struct id_table constants; /* by a hash of their content, and their layout */
};

struct emitter emitter_open(struct batch *batch, const struct type_mask *mask);
void emitter_add(struct emitter *emitter, const struct record *record, int64_t ts);

/* Flushes the batch. */
void emitter_close(struct emitter *emitter);

/* Adds a property. Here and in events, text that is not UTF-8 is taken for Latin-1. */
void emitter_add_property(struct emitter *emitter, struct span key, struct span value);
