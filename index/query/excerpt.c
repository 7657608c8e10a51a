#include "index/query/excerpt.h"

#include "index/filter/filter.h"
#include "index/query/memo.h"
#include "index/store/summary.h"

enum {
    /* With this many, the coarse excerpts of all blocks fit in half of the memo. */
    COARSE_ROWS = MEMO_BUDGET_BYTES / 2 / 12,
    /* A level that keeps more than this share of its block's rows is not worth its room. */
    LEAST_REDUCTION = 3
};

static struct draft *draft_passing_rows(struct scan *scan, const struct block_ref *ref)
{
    scan_passing_rows(scan, ref);
    uint32_t rows = scan->rows.count;
    struct draft *draft = draft_new(rows, COLUMN_THREAD + 1);
    g_autofree uint64_t *cells = g_new(uint64_t, (size_t)rows * (COLUMN_THREAD + 1));
    uint64_t *columns[COLUMN_THREAD + 1];
    for (unsigned column = 0; column <= COLUMN_THREAD; column++) {
        columns[column] = cells + (size_t)column * rows;
        scan_gather(scan, column, columns[column]);
        if (rows <= ref->block->rows / LEAST_REDUCTION)
            draft_pack_column(draft, column, columns[column]);
    }
    draft->block->columns[COLUMN_THREAD].dictionary_size =
        ref->block->columns[COLUMN_THREAD].dictionary_size;
    summarize(draft, columns[COLUMN_TS], columns[COLUMN_DUR], columns[COLUMN_THREAD]);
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

/* The levels that have at most `most_rows`, and in any case the coarsest if it is worth keeping. */
static GBytes *make_excerpt(struct scan *scan, const struct block_ref *ref, uint64_t most_rows)
{
    g_autoptr(GByteArray) levels = g_byte_array_new();
    struct draft *finest = draft_passing_rows(scan, ref);
    for (const struct draft *draft = finest; draft; draft = draft->summary)
        if (draft->block->rows <= ref->block->rows / LEAST_REDUCTION &&
            (draft->block->rows <= most_rows || !draft->summary))
            append_level(levels, draft);
    draft_free(finest);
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

static GBytes *get_excerpt(struct scan *scan, const struct block_ref *ref, enum memo_kind kind,
                           uint64_t most_rows)
{
    struct memo_key key =
        memo_key(scan->snapshot, ref, kind, filter_serial(scan->selection.filter));
    return memo_claim(key) ?: memo_keep(key, make_excerpt(scan, ref, most_rows));
}

/* In a large trace only coarse levels fit for all blocks, and finer ones for those in sight. */
const struct level *excerpt_level(struct scan *scan, const struct block_ref *ref, int64_t from,
                                  int64_t grain, GBytes **holder)
{
    const struct block *block = ref->block;
    if (!block->summary)
        return NULL;
    uint64_t share = (uint64_t)COARSE_ROWS * block->rows / MAX(scan->snapshot->event_count, 1);
    *holder = get_excerpt(scan, ref, MEMO_COARSE_EXCERPT, share);
    const struct level *level = find_level(*holder, block, from, grain);
    if (level || share >= block->summary->rows ||
        !grain_suits(block->summary->grain, block, from, grain))
        return level;
    g_bytes_unref(*holder);
    *holder = get_excerpt(scan, ref, MEMO_WHOLE_EXCERPT, block->rows);
    return find_level(*holder, block, from, grain);
}
