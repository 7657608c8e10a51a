/* Feedlets in a packed form, for traces that have too many for a row each. */
#pragma once

#include "index/store/catalog.h"

/* Those from index `first` on. Each is stored as what tells it from the one before. */
GBytes *roster_serialize(const GArray *feedlets, unsigned first);

/* Appends them to the catalog's. */
void roster_deserialize(struct catalog *catalog, struct cursor *cursor);
