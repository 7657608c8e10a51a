/* Turns records into the events and constants of one batch. */
#pragma once

#include "parser/aos/record.h"
#include "parser/batch.h"
#include "parser/id_table.h"
#include "parser/type_mask.h"

struct output {
    struct batch *batch; /* with the layouts of record_layouts() */
    bool is_wanted[RECORD_TYPES];
    struct id_table constants; /* by a hash of their content, and their layout */
};

struct output output_open(struct batch *batch, const struct type_mask *mask);
void output_add(struct output *output, const struct record *record, int64_t ts);

/* Flushes the batch. */
void output_close(struct output *output);

/* Adds a property. Here and in events, text that is not UTF-8 is taken for Latin-1. */
void output_add_property(struct output *output, struct span key, struct span value);
