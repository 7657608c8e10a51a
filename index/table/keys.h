/* Reads one column of block after block as keys, which sort and group the same in every block. */
#pragma once

#include "index/query/scan.h"
#include "index/table/columns.h"
#include "parser/id_table.h"

struct sort_key {
    bool is_null;
    int64_t number;   /* in the order of the values, whatever the domain; 0 for text */
    struct text text; /* only in DOMAIN_TEXT */
};

/* Rising order, with null last. */
int key_compare(const struct sort_key *one, const struct sort_key *other);

/* The key of a number, for comparing it with others of the same field. */
struct sort_key key_of_number(struct value value);

/* The number behind a key's, in DOMAIN_REAL and in the two whole domains. */
double key_real(int64_t number);
uint64_t key_bits(const struct table_column *column, int64_t number);

/* What a code stands for. It is remembered from block to block while there is room. */
struct key_entry {
    struct sort_key key;
    struct value value;
    uint32_t note; /* for the user of the reader; starts as 0 */
};

/*
 * For one thread. A block's keys come in one of two forms: text and constants as codes, so that
 * work is done once for each distinct value, and plain numbers as they are.
 */
struct key_reader {
    const struct table_column *column;
    bool is_coded;
    uint32_t code_count;
    int64_t cells[BLOCK_ROWS]; /* per selected row, a code or a key's number */
    bool has_nulls;            /* whether `is_null` is filled in; only for plain numbers */
    bool is_null[BLOCK_ROWS];

    /* The rest is private. */
    const struct snapshot *snapshot;
    GHashTable *attributes; /* by layout */
    const struct scan *scan;
    struct attribute attribute;
    struct column_view view;
    struct id_table entry_by_value;
    GArray *entries;
    GStringChunk *texts;
    size_t held_bytes;
    GString *scratch;
};

struct key_reader *key_reader_new(const struct snapshot *snapshot,
                                  const struct table_column *column);
void key_reader_free(struct key_reader *reader);

/* How the column is read from blocks of this layout. It has no field if they lack it. */
const struct attribute *key_reader_attribute(struct key_reader *reader,
                                             const struct layout *layout);

/* The least and greatest key that a block can have, judged without loading it. */
struct key_bounds {
    bool is_known;
    bool may_have_null;
    struct sort_key least, greatest; /* of the values that are not null, if it has any */
};

struct key_bounds key_reader_bounds(struct key_reader *reader, const struct block_ref *ref);

/* Turns to the scan's latest block, which sets `is_coded` and `code_count`. */
void key_reader_open(struct key_reader *reader, const struct scan *scan);

/* Valid until the next call; its text, until the next block. */
struct key_entry *key_reader_entry(struct key_reader *reader, uint32_t code);

/* Fills in `cells`. */
void key_reader_gather(struct key_reader *reader);

/* The same, but always as plain numbers. For a numeric column. */
void key_reader_gather_numbers(struct key_reader *reader);

/* After gathering: the key and the value of the selected row at `place`. */
struct sort_key key_reader_key(struct key_reader *reader, uint32_t place);
struct value key_reader_value(struct key_reader *reader, uint32_t place);

typedef struct key_reader KeyReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyReader, key_reader_free)
