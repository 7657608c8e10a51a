/* Arrays of structs as tables of an index. One list of members makes, saves and loads a table. */
#pragma once

#include "index/store/store.h"

#include <stddef.h>

enum member_type {
    MEMBER_END,
    MEMBER_TEXT,
    MEMBER_FLAG,
    MEMBER_32,
    MEMBER_64
};

struct member {
    enum member_type type;
    size_t offset;
    const char *name;
};

#define MEMBER(owner, name)                                         \
    {                                                               \
        _Generic(((struct owner *)0)->name, char *: MEMBER_TEXT,  \
                 const char *: MEMBER_TEXT, bool: MEMBER_FLAG,    \
                 int32_t: MEMBER_32, uint32_t: MEMBER_32,         \
                 int64_t: MEMBER_64, uint64_t: MEMBER_64),        \
            offsetof(struct owner, name), #name \
    }

enum {
    MOST_MEMBERS = 16
};

struct stored_table {
    const char *name;
    /* So many become ordinary rows. The rest are packed in a blob, which loads ten times as fast.
     */
    unsigned plain_rows;
    struct member members[MOST_MEMBERS];
};

bool stored_table_save(struct store *store, const struct stored_table *table, GArray *rows);

/* Fills the empty `rows`, with their texts in `strings`. False if the index is damaged. */
bool stored_table_load(struct store *store, const struct stored_table *table, GArray *rows,
                       GStringChunk *strings);
