/* Native blocks that async-profiler saw allocated and never saw freed. */
#pragma once

#include "index/profile/tally.h"

#define MALLOC_TYPE "profiler.Malloc"
#define FREE_TYPE "profiler.Free"

/*
 * struct tally_row, of the selected allocations that no later free of the JVM names, selected or
 * not. NULL if the JVM has no frees, or has too many blocks at once to pair them in bounded memory.
 */
GArray *unfreed_tally(const struct snapshot *snapshot, const struct selection *selection,
                      uint32_t jvm_id, struct progress *progress);
