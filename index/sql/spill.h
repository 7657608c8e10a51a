/* Rows of words, sorted into piles and packed into a temporary file until their pile is wanted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct spill;

/* Each row has `width` words. */
struct spill *spill_new(unsigned pile_count, unsigned width);
void spill_free(struct spill *spill);

/* Room for one row, to be filled in before the next call. `slot` is its place within the pile. */
uint64_t *spill_add(struct spill *spill, unsigned pile_number, uint32_t slot);

/* Puts each of the pile's rows at its slot in `rows`. False if the file could not hold them. */
bool spill_take(struct spill *spill, unsigned pile_number, uint64_t *rows);
