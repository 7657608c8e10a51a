/*
 * Lets a join find rows without scanning. An entry is one sorted word per row: a shortened key, and
 * below it the row's address. Shortening lets in a few rows too many, which the conditions refuse.
 */
#pragma once

#include "index/sql/sweep.h"

struct key_index {
    const struct plan *plan;
    bool is_hashed; /* for equality. Otherwise keys keep the order of one numeric column. */
    bool is_real;   /* that column is */
    int64_t origin; /* the keys of integers are distances from this */
    uint64_t address_mask;
    uint64_t *entries;
    size_t count;
};

/* Over the columns of the plan's index terms. */
struct key_index *key_index_new(struct relation *relation, const struct plan *plan);
void key_index_free(struct key_index *index);

/* Takes a condition for each of the plan's terms. NULL pointers if they do not give a key. */
struct entry_range key_index_find(const struct key_index *index,
                                  const struct condition *conditions);

/* Drops the entries before an address. Only a hashed index can, since its key is the same in all.
 */
void key_index_skip(const struct key_index *index, struct entry_range *range, uint64_t address);

static inline uint64_t key_index_address(const struct key_index *index, uint64_t entry)
{
    return entry & index->address_mask;
}
