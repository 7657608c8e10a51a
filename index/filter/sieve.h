/* Applies a filter to blocks, for one thread. Only scans use it. */
#pragma once

#include "index/filter/band.h"
#include "index/filter/filter.h"
#include "index/query/row_set.h"

/* It borrows all three. */
struct sieve *sieve_new(const struct filter *filter, const struct snapshot *snapshot,
                        struct constants *constants);
void sieve_free(struct sieve *sieve);

/* Which rows pass, judged by the block's layout and bounds. */
enum outcome sieve_outcome(struct sieve *sieve, const struct block_ref *ref);

/* Whether all that sieve_outcome() leaves open depends on the rows' threads alone. */
bool sieve_goes_by_thread(struct sieve *sieve, const struct block_ref *ref);

/* If so, this gives the codes of COLUMN_THREAD that pass, as if each were a row. */
void sieve_threads(struct sieve *sieve, const struct block_ref *ref, struct row_set *passing);

/* Sets the words that the block's rows are in. */
void sieve_rows(struct sieve *sieve, const struct block_ref *ref, struct row_set *passing);
