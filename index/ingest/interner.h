/* Gives a batch's constants their ids in the trace, and stores those that are new. */
#pragma once

#include "index/ingest/roll.h"
#include "index/store/parcel.h"

struct interner {
    struct catalog *catalog;
    struct store *store;
    struct id_table id_by_digest; /* bounded: once it has been emptied, a value gets a second id */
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

/* A batch with what is known of it. */
struct arrival {
    const struct batch *batch;
    const uint64_t *digests;    /* of its constants */
    const uint32_t *layout_ids; /* the trace's id for each of its layouts */
    uint32_t jvm;
};

/* Returns the trace's id for each of the batch's constants. */
uint32_t *interner_add(struct interner *interner, const struct arrival *arrival, GError **error);
