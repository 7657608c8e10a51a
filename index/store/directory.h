/*
 * The descriptions of an index's blocks, filed by layout. A command loads only those of the types
 * that it reads, and an index that is being built need not keep the others in memory.
 */
#pragma once

#include "index/store/catalog.h"
#include "parser/type_mask.h"

struct directory;

/* It lists its blobs in the catalog. */
struct directory *directory_new(struct catalog *catalog, struct store *store);
void directory_free(struct directory *directory);

/* Takes the trace's blocks in order. */
bool directory_add(struct directory *directory, const struct block *block, GError **error);
bool directory_finish(struct directory *directory, GError **error);

/* Gives a loaded catalog its blocks of these types. False if the index is damaged. */
bool directory_load(struct catalog *catalog, struct store *store, const struct type_mask *types);
