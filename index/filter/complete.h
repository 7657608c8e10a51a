/* Completes the name or the value that is being typed in a filter. */
#pragma once

#include "index/model/snapshot.h"

/*
 * Texts that can replace the bytes from `start` to `cursor`, quoted as needed. Those that begin
 * with what was typed come first, then those that hold it, in either case. `types`, which may be
 * NULL, narrows the fields and values. The work is bounded, so a rare value may be missed.
 */
GPtrArray *filter_complete(const char *text, size_t cursor, const struct snapshot *snapshot,
                           const struct type_mask *types, size_t *start);
