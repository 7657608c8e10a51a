/* Keeps recently used blobs of all open stores in memory, within one budget. Thread-safe. */
#pragma once

#include "index/store/store.h"

/* A new reference, as from store_read_blob(). */
GBytes *blobs_get(struct store *store, uint32_t id);

/* Call before closing a store. */
void blobs_forget(const struct store *store);
