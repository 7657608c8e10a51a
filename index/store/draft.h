/* Turns a reader's events into a block that is ready to store. Runs on the decoding threads. */
#pragma once

#include "index/store/block.h"
#include "parser/batch.h"

struct draft_column {
    uint8_t *bits;
    uint64_t *dictionary; /* the batch's ids, which the writer replaces with the trace's */
};

struct draft {
    struct block *block;
    struct draft *summary;
    uint8_t *spare, *end; /* what is left of the room for small arrays that follows it */
    uint32_t column_count;
    struct draft_column columns[];
};

struct draft *draft_new(uint32_t rows, uint32_t column_count);

/* Frees the block too, unless it has been taken. */
void draft_free(struct draft *draft);

void draft_pack_column(struct draft *draft, unsigned column, const uint64_t *values);

/* Scratch space for one thread. */
struct packer;
struct packer *packer_new(void);
void packer_free(struct packer *packer);

/* The ids in the events' columns of constants are below `constant_count`. */
struct draft *packer_pack(struct packer *packer, const struct layout *layout,
                          unsigned constant_count, const struct event_block *events);
