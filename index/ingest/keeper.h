/*
 * Keeps the index of a followed trace within its retention. The index is cut into eras, none of
 * which refers to a constant or a name of an earlier one, and the oldest era is dropped whole.
 */
#pragma once

#include "index/ingest/interner.h"
#include "index/ingest/shelf.h"

enum {
    KEPT_ERAS = 8 /* so each has this share of the retention */
};

struct keeper;

/* Borrows both, and makes the catalog one whose blocks belong to parcels. */
struct keeper *keeper_new(struct interner *interner, struct shelf *shelf, uint64_t retained_bytes);
void keeper_free(struct keeper *keeper);

/* As shelf_put(), for the drafts of one batch. The caller lists their blocks in the catalog. */
void keeper_put(struct keeper *keeper, const GPtrArray *drafts, const uint32_t *ids);

/* Between batches: merges small blocks, and drops what is past the retention. */
bool keeper_tidy(struct keeper *keeper, GError **error);

/* Drops every block, and nothing else. They do not count as lost. */
void keeper_forget_blocks(struct keeper *keeper);
