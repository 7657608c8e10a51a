#include "index/query/excerpt.h"

#include "index/filter/filter.h"
#include "index/query/memo.h"
#include "index/store/summary.h"

enum {
    /* The excerpts of all blocks have about this many rows, which leaves the memo some room. */
    ALL_ROWS = MEMO_BUDGET_BYTES * 2 / 3 / 12,
    /* With more than this share of their block's rows, they save too little to be worth keeping. */
    LEAST_REDUCTION = 8
};

/* The events themselves are packed only if there are no more than `most_rows`. */
static struct draft *draft_passing_rows(struct scan *scan, const struct block_ref *ref,
                                        uint32_t most_rows)
{
    scan_passing_rows(scan, ref);
    uint32_t rows = scan->rows.count;
    struct draft *draft = draft_new(rows, COLUMN_THREAD + 1);
    g_autofree uint64_t *cells = g_new(uint64_t, (size_t)rows * (COLUMN_THREAD + 1));
    const uint64_t *columns[COLUMN_THREAD + 1];
    for (unsigned column = 0; column <= COLUMN_THREAD; column++) {
        scan_gather(scan, column, cells + (size_t)column * rows);
        columns[column] = cells + (size_t)column * rows;
        if (rows <= most_rows)
            draft_pack_column(draft, column, columns[column]);
    }
    summarize_part(draft, columns, ref->block, most_rows);
    return draft;
}

static void append_level(GByteArray *out, const struct draft *draft)
{
    const struct block *block = draft->block;
    struct level level = {block->grain, block->rows, .size = sizeof level};
    for (unsigned column = 0; column < block->column_count; column++) {
        level.columns[column] = block->columns[column].values;
        level.columns[column].offset = level.size;
        level.size += (uint32_t)packed_size(&level.columns[column], level.rows);
    }
    level.size += CURSOR_SLACK + -level.size % (uint32_t)G_ALIGNOF(struct level);
    unsigned start = out->len;
    uint8_t *bytes =
        memset(g_byte_array_set_size(out, start + level.size)->data + start, 0, level.size);
    memcpy(bytes, &level, sizeof level);
    for (unsigned column = 0; column < block->column_count; column++)
        if (draft->columns[column].bits)
            memcpy(bytes + level.columns[column].offset, draft->columns[column].bits,
                   packed_size(&level.columns[column], level.rows));
}

static GBytes *make_excerpt(struct scan *scan, const struct block_ref *ref)
{
    uint64_t all_events = MAX(scan->snapshot->event_count, (uint64_t)ALL_ROWS * LEAST_REDUCTION);
    uint32_t most_rows = (uint32_t)((uint64_t)ALL_ROWS * ref->block->rows / all_events);
    g_autoptr(GByteArray) levels = g_byte_array_new();
    struct draft *events = draft_passing_rows(scan, ref, most_rows);
    for (const struct draft *draft = events; draft; draft = draft->summary)
        if (draft != events || draft->block->rows <= most_rows)
            append_level(levels, draft);
    draft_free(events);
    return g_bytes_new(levels->data, levels->len);
}

static const struct level *find_level(GBytes *excerpt, const struct block *block, int64_t from,
                                      int64_t grain)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(excerpt, &size);
    const struct level *best = NULL;
    for (size_t offset = 0; offset < size; offset += best->size) {
        const struct level *level = (gconstpointer)(bytes + offset);
        if (!grain_suits(level->grain, block, from, grain))
            break;
        best = level;
    }
    return best;
}

const struct level *excerpt_level(struct scan *scan, const struct block_ref *ref, int64_t from,
                                  int64_t grain, GBytes **holder)
{
    if (!ref->block->summary)
        return NULL;
    struct memo_key key =
        memo_key(scan->snapshot, ref, MEMO_EXCERPT, filter_serial(scan->selection.filter));
    *holder = memo_claim(key) ?: memo_keep(key, make_excerpt(scan, ref));
    return find_level(*holder, ref->block, from, grain);
}
