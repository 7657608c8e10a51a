#include "index/store/parcel.h"

#include "index/store/blobs.h"
#include "index/store/block.h"

struct parcel *parcel_new(struct store *store, uint32_t era)
{
    struct parcel *parcel = g_atomic_rc_box_new(struct parcel);
    *parcel = (struct parcel){.store = store,
                              .era = era,
                              .first_blob = store->blob_count + 1,
                              .last_blob = store->blob_count,
                              .bytes = store->written_bytes,
                              .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free)};
    return parcel;
}

struct parcel *parcel_seal(struct parcel *parcel)
{
    parcel->last_blob = parcel->store->blob_count;
    parcel->bytes = parcel->store->written_bytes - parcel->bytes;
    return parcel;
}

struct parcel *parcel_ref(struct parcel *parcel)
{
    return g_atomic_rc_box_acquire(parcel);
}

static void parcel_clear(struct parcel *parcel)
{
    if (parcel->first_blob <= parcel->last_blob)
        blobs_drop(parcel->store, parcel->first_blob, parcel->last_blob);
    g_ptr_array_unref(parcel->blocks);
    g_clear_pointer(&parcel->names, g_string_chunk_free);
}

void parcel_unref(struct parcel *parcel)
{
    g_atomic_rc_box_release_full(parcel, (GDestroyNotify)parcel_clear);
}
