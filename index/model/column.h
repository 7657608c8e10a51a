/* Reads one column of one block. */
#pragma once

#include "index/model/snapshot.h"

struct column_view {
    struct unpacker values;     /* numbers; or codes, if there is a dictionary */
    struct unpacker dictionary; /* see column_entry() */
    uint32_t dictionary_size;
    unsigned trace_index;
    GBytes *blobs[2];
};

/* `block` is ref->block or a summary of it. If the index is damaged, see workspace_check(). */
struct column_view column_open(const struct block_ref *ref, const struct block *block,
                               unsigned column);

/* Loads only what column_entry() needs, which may show that no row is wanted. */
struct column_view column_open_dictionary(const struct block_ref *ref, const struct block *block,
                                          unsigned column);
void column_close(struct column_view *view);

/* The constant that a code stands for. Work done per code is done once for all its rows. */
static inline uint64_t column_entry(const struct column_view *view, uint64_t code)
{
    return constant_id(view->trace_index, unpack(&view->dictionary, code));
}

/* The bits of a struct value. */
static inline uint64_t column_get(const struct column_view *view, uint32_t row)
{
    uint64_t stored = unpack(&view->values, row);
    return view->dictionary_size ? column_entry(view, stored) : stored;
}

/* In a view of COLUMN_TS: the first of `rows` that starts at or after `ts`, or else `rows`. */
uint32_t column_seek(const struct column_view *view, uint32_t rows, int64_t ts);

typedef struct column_view ColumnView;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColumnView, column_close)
