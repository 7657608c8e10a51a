/* Keeps recently used blobs of all open stores in memory, within one budget. Thread-safe. */
#pragma once

#include "index/store/store.h"

/* A new reference, as from store_read_blob(). */
GBytes *blobs_get(struct store *store, uint32_t id);

/* Says how much of the budget now holds what was worked out from blobs, which is worth more. */
void blobs_lend(size_t bytes);

/* Removes the blobs from memory and from the store. The range includes both ends. */
void blobs_drop(struct store *store, uint32_t first, uint32_t last);

/* Call before closing a store. */
void blobs_forget(const struct store *store);
