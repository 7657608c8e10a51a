/* Finds the selected rows of blocks. Every question about events is built on this. */
#pragma once

#include "index/model/column.h"
#include "index/query/block_feedlets.h"
#include "index/query/selection.h"
#include "index/workers.h"

/* Some rows of one block, in rising order. */
struct rows {
    uint32_t count;
    uint32_t first; /* if they are consecutive... */
    uint16_t *list; /* ...this is NULL */
};

static inline uint32_t rows_at(const struct rows *rows, uint32_t place)
{
    return rows->list ? rows->list[place] : rows->first + place;
}

/* Unpacks the rows' numbers, or their codes, into `out`. */
void rows_gather(const struct rows *rows, const struct column_view *view, uint64_t *out);

/* For one thread. */
struct scan {
    const struct snapshot *snapshot;
    struct selection selection;
    struct constants *constants; /* trimmed at each block */
    struct sieve *sieve;         /* NULL without a filter */
    const struct block_ref *ref; /* the latest block, and its selected rows */
    struct rows rows;
    bool *is_type_selected;
    uint64_t *selected_feedlets; /* a bit for each id; NULL for all */
    struct block_feedlets feedlets;
    struct held_blob {
        const struct store *store;
        uint32_t id;
        GBytes *bytes;
    } held; /* see scan_column() */
    uint16_t list[BLOCK_ROWS];
};

struct scan *scan_new(const struct snapshot *snapshot, const struct selection *selection);
void scan_free(struct scan *scan);

/* Whether the block could have selected rows, judged without loading anything. */
bool scan_may_match(const struct scan *scan, const struct block_ref *ref);

/* Sets scan->rows, and returns whether there are any. */
bool scan_block(struct scan *scan, const struct block_ref *ref);

/* The same, with the selection's time range replaced. */
bool scan_block_between(struct scan *scan, const struct block_ref *ref, int64_t from, int64_t to);

/* The same, with all of the block's rows that pass the filter, whatever their time and thread. */
bool scan_passing_rows(struct scan *scan, const struct block_ref *ref);

/* How many of the block's rows those are. It leaves scan->rows as they were. */
uint32_t scan_count_passing(struct scan *scan, const struct block_ref *ref);

/* How many rows scan_block_between() would give. It may leave scan->rows on any. */
uint32_t scan_count_between(struct scan *scan, const struct block_ref *ref, int64_t from,
                            int64_t to);

enum {
    FEEDLET_NOT_SELECTED = UINT32_MAX
};

/*
 * Whether the block has summaries, and the threads alone decide which of its rows pass the filter.
 * The rows of those summaries then pass or fail whole.
 */
bool scan_goes_by_thread(struct scan *scan, const struct block_ref *ref);

/*
 * Gives the feedlet of each code of the block's COLUMN_THREAD, and returns how many are selected.
 * If scan_goes_by_thread(), those that fail the filter are not.
 */
uint32_t scan_feedlets(struct scan *scan, const struct block_ref *ref, uint32_t *feedlet_of_code);

/*
 * The numbers or codes in a column of ref->block or of a summary of it, until the next call. Small
 * columns share a blob, which this looks up once where column_open() would for each.
 */
struct column_view scan_column(struct scan *scan, const struct block_ref *ref,
                               const struct block *block, unsigned column);

/* Unpacks a column of the latest block's selected rows into `out`, as rows_gather() does. */
void scan_gather(const struct scan *scan, unsigned column, uint64_t *out);

/* The first member of one worker's share of an answer. */
struct visitor {
    /* Gets each block of a selected type. It calls scan_block() itself, or reads a summary. */
    void (*visit)(struct visitor *visitor, struct scan *scan, const struct block_ref *ref);
};

struct visitors {
    struct visitor *first;
    size_t stride; /* in bytes */
};

/* From an array of MOST_WORKERS shares, or from one share that is safe for all workers to use. */
#define EACH_VISITOR(shares) ((struct visitors){&(shares)->visitor, sizeof *(shares)})
#define ONE_VISITOR(share) ((struct visitors){&(share)->visitor, 0})

/* Shares the blocks among worker_count() visitors, in no fixed way. False if it was cancelled. */
bool scan_in_parallel(const struct snapshot *snapshot, const struct selection *selection,
                      struct visitors visitors, struct progress *progress);

/* The number of selected events of each type, by event_type.index; NULL if it was cancelled. */
uint64_t *scan_count_by_type(const struct snapshot *snapshot, const struct selection *selection,
                             struct progress *progress);

typedef struct scan Scan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)
