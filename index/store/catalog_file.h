/* A catalog as its index keeps it. */
#pragma once

#include "index/store/catalog.h"
#include "parser/type_mask.h"

/* The blocks are not saved here: they have been, by a directory. False if there is no room. */
bool catalog_save(const struct catalog *catalog, struct store *store);

/* Fills a new catalog, with the blocks of these types. False if the index is damaged. */
bool catalog_load(struct catalog *catalog, struct store *store, const struct type_mask *types);
