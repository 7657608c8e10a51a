/* Checks the stamps of deaths against the stores: Merlin's invariant. */
#pragma once

#include "index/objects/heap.h"

/* An object that was stamped dead while something with a later stamp still pointed to it. */
struct early_death {
    uint32_t object, holder;
    int64_t reachable_until;
};

/* struct early_death, latest first. A sound trace has none. */
GArray *early_deaths_find(const struct heap *heap, struct progress *progress);
