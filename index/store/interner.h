/* Gives a batch's constants their ids in the trace, and stores those that are new. */
#pragma once

#include "index/store/identity.h"

struct interner {
    struct catalog *catalog;
    struct store *store;
    struct id_table id_by_hash; /* bounded: once it has been emptied, a value gets a second id */
    struct id_table feedlets;
    uint32_t count, first_unwritten;
    GByteArray *page, *record;
};

void interner_init(struct interner *interner, struct catalog *catalog, struct store *store);
void interner_clear(struct interner *interner);

/* Returns the trace's id for each of the batch's. `layout_ids` does the same for its layouts. */
uint32_t *interner_add(struct interner *interner, const struct batch *batch,
                       const uint32_t *layout_ids, uint32_t jvm, GError **error);
