/* A stored block: up to BLOCK_ROWS events of one layout, in order of `ts`. It never changes. */
#pragma once

#include "index/store/packed.h"
#include "parser/layout.h"

/* A column of constants holds codes, counted from 0, and a dictionary of their ids. */
struct column {
    struct packed values, dictionary;
    uint32_t dictionary_size; /* 0 for numbers */
};

/*
 * A summary is a coarser block. Each row stands for events of one thread that start within one
 * grain of time; COLUMN_TS and COLUMN_DUR span them. An event longer than the grain stays alone.
 */
enum {
    SUMMARY_COUNT = COLUMN_THREAD + 1,
    SUMMARY_BUSY,    /* the sum of their durations */
    SUMMARY_LONGEST, /* the greatest of them */
    SUMMARY_COLUMNS
};

struct block {
    uint32_t layout, chunk;
    uint32_t rows, column_count;
    uint64_t first_event; /* plus COLUMN_ORDINAL is an event's place in the trace */
    int64_t last_end;     /* the greatest ts + dur */
    int64_t grain;        /* 0 unless it is a summary */
    struct block *summary;
    struct column columns[];
};

struct block *block_new(uint32_t rows, uint32_t column_count);
void block_free(struct block *block);

/* Appends the block's description, with its summaries, as the index file keeps it. */
void block_serialize(const struct block *block, GByteArray *bytes);
struct block *block_deserialize(struct cursor *cursor);

static inline int64_t block_first_ts(const struct block *block)
{
    return block->columns[COLUMN_TS].values.least;
}

static inline int64_t block_last_ts(const struct block *block)
{
    return block->columns[COLUMN_TS].values.greatest;
}
