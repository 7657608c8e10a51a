/* Sorts the rows of a block by time, keeping file order among equals. */
#pragma once

#include "parser/batch.h"

struct order {
    uint16_t rows[BLOCK_ROWS]; /* the result */
    uint32_t keys[BLOCK_ROWS];
};

void order_by_time(struct order *order, const int64_t *ts, uint32_t count);
