/*
 * Things of a followed trace that were stored together and go together. The catalog and each
 * snapshot hold a reference, so what is merged or dropped lasts for as long as a snapshot uses it.
 */
#pragma once

#include "index/store/store.h"

struct parcel {
    struct store *store;
    uint32_t era;
    uint32_t first_blob, last_blob;
    uint64_t bytes;
    GPtrArray *blocks;   /* struct block */
    GStringChunk *names; /* may be NULL */
};

/* It gets the blobs that are put from now until parcel_seal(), which returns it. */
struct parcel *parcel_new(struct store *store, uint32_t era);
struct parcel *parcel_seal(struct parcel *parcel);

struct parcel *parcel_ref(struct parcel *parcel);
void parcel_unref(struct parcel *parcel);
