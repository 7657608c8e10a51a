/*
 * Stores the blocks of a followed trace in parcels. A flush leaves a few events of each of many
 * types, so small blocks are kept in piles of their own, and piles are merged as they add up.
 */
#pragma once

#include "index/ingest/shelf.h"
#include "index/store/catalog.h"

struct piles {
    struct catalog *catalog;
    struct shelf *shelf;
    GArray *open; /* struct pile, oldest first: those that may yet be merged */
    uint64_t batch_count;
};

void piles_init(struct piles *piles, struct catalog *catalog, struct shelf *shelf);
void piles_clear(struct piles *piles);

/* As shelf_put(), for the drafts of one batch. The caller lists their blocks in the catalog. */
void piles_put(struct piles *piles, const GPtrArray *drafts, const uint32_t *ids, uint32_t era);

/* Merges those that are due, or with `ends_era` all, which are then left alone. */
void piles_merge(struct piles *piles, bool ends_era);

/* Call before their parcels are dropped. */
void piles_forget(struct piles *piles);
