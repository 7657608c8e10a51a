/* Turns records into rows and constants, and rows into the events of one batch. */
#pragma once

#include "parser/aos/record.h"
#include "parser/batch.h"
#include "parser/id_table.h"
#include "parser/type_mask.h"

struct emitter {
    struct batch *batch; /* with the layouts of record_layouts() */
    bool is_wanted[RECORD_TYPES];
    struct id_table constants;          /* by a hash of their content, and their layout */
    uint32_t feedlets[RECORD_TYPES][2]; /* by type and row.is_baseline; 0 until one is needed */
};

struct emitter emitter_open(struct batch *batch, const struct type_mask *mask);
void emitter_clear(struct emitter *emitter);

/* A foreign line's row gets only its type, and one that is not wanted gets no constants. */
void emitter_make_row(struct emitter *emitter, const struct record *record, struct row *row);

/* Constants for a row's cells. Empty text is null, and text that is not UTF-8 is Latin-1. */
uint32_t emitter_text(struct emitter *emitter, struct span text);
uint32_t emitter_method(struct emitter *emitter, const struct method_name *method);

void emitter_add(struct emitter *emitter, const struct row *row, int64_t ts);
void emitter_add_property(struct emitter *emitter, struct span key, struct span value);
