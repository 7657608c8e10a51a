/* Applies a filter to blocks, for one thread. Only scans use it. */
#pragma once

#include "index/filter/filter.h"
#include "index/query/scan.h"

/* It borrows all three. */
struct sieve *sieve_new(const struct filter *filter, const struct snapshot *snapshot,
                        struct constants *constants);
void sieve_free(struct sieve *sieve);

/* Whether any row could pass, judged by the block's layout and bounds. */
bool sieve_may_pass(struct sieve *sieve, const struct block_ref *ref);

/* Those of some rows that pass. `list` is room for the result, and may be rows.list. */
struct rows sieve_rows(struct sieve *sieve, const struct block_ref *ref, struct rows rows,
                       uint16_t *list);
