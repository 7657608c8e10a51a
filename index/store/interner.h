/* Gives a batch's constants their ids in the trace, and stores those that are new. */
#pragma once

#include "index/store/identity.h"
#include "index/store/parcel.h"

struct interner {
    struct catalog *catalog;
    struct store *store;
    struct id_table id_by_hash; /* bounded: once it has been emptied, a value gets a second id */
    struct roll roll;
    uint32_t count, first_unwritten;
    GByteArray *page, *record;
    /* In a followed trace pages are parcels, and the last is stored anew until it is full. */
    bool is_followed;
    struct parcel *last_page; /* borrowed; NULL if `page` has not been stored */
    unsigned stored_bytes;    /* of `page` */
};

void interner_init(struct interner *interner, struct catalog *catalog, struct store *store);
void interner_clear(struct interner *interner);

/* Later constants refer to none of the earlier ones, so that those can be dropped. */
void interner_start_afresh(struct interner *interner);

/* Returns the trace's id for each of the batch's. `layout_ids` does the same for its layouts. */
uint32_t *interner_add(struct interner *interner, const struct batch *batch,
                       const uint32_t *layout_ids, uint32_t jvm, GError **error);
