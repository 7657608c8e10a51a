/*
 * Tests packed values, and clears from a set the rows that fail. Where the processor can, it takes
 * eight narrow values at a time as they lie, which is several times faster than unpacking them.
 */
#pragma once

#include "index/filter/band.h"
#include "index/query/row_set.h"

void match_band(const struct unpacker *values, const struct band *band, uint32_t rows,
                struct row_set *set);

/* The values are codes, and those in `passing` pass. All of its words must be set. */
void match_codes(const struct unpacker *values, const struct row_set *passing, uint32_t rows,
                 struct row_set *set);
