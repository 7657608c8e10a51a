#include "index/query/scan.h"

#include "index/filter/sieve.h"
#include "index/query/memo.h"
#include "parser/hot.h"

enum {
    RUN_ROWS = 512,
    MANY_THREADS = 8192
};

void rows_gather(const struct rows *rows, const struct column_view *view, uint64_t *out)
{
    if (rows->list)
        unpack_rows(&view->values, rows->list, rows->count, out);
    else
        unpack_range(&view->values, rows->first, rows->count, out);
}

static uint64_t *feedlet_bits(const struct snapshot *snapshot, const GArray *ids)
{
    uint64_t *bits = g_new0(uint64_t, snapshot->feedlet_count / WORD_BITS + 1);
    for (unsigned i = 0; i < ids->len; i++) {
        uint32_t id = g_array_index(ids, uint32_t, i);
        if (id <= snapshot->feedlet_count)
            bits[id / WORD_BITS] |= UINT64_C(1) << id % WORD_BITS;
    }
    return bits;
}

struct scan *scan_new(const struct snapshot *snapshot, const struct selection *selection)
{
    struct scan *scan = g_new(struct scan, 1);
    scan->snapshot = snapshot;
    scan->selection = *selection;
    scan->constants = constants_new(snapshot);
    scan->sieve =
        selection->filter ? sieve_new(selection->filter, snapshot, scan->constants) : NULL;
    scan->selected_feedlets =
        selection->feedlets ? feedlet_bits(snapshot, selection->feedlets) : NULL;
    scan->ref = NULL;
    scan->rows = (struct rows){0};
    scan->is_type_selected = g_new(bool, snapshot->types->len);
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        scan->is_type_selected[i] = type->count > 0 && type_mask_has(selection->types, type->name);
    }
    return scan;
}

void scan_free(struct scan *scan)
{
    g_clear_pointer(&scan->sieve, sieve_free);
    constants_free(scan->constants);
    g_free(scan->is_type_selected);
    g_free(scan->selected_feedlets);
    g_free(scan);
}

static bool may_match_between(const struct scan *scan, const struct block_ref *ref, int64_t from,
                              int64_t to)
{
    return scan->is_type_selected[ref->type->index] && from < to &&
           block_last_ts(ref->block) >= from && block_first_ts(ref->block) < to &&
           (!scan->sieve || sieve_outcome(scan->sieve, ref) != OUTCOME_NONE);
}

bool scan_may_match(const struct scan *scan, const struct block_ref *ref)
{
    return may_match_between(scan, ref, scan->selection.from, scan->selection.to);
}

static struct rows rows_between(const struct block_ref *ref, int64_t from, int64_t to)
{
    const struct block *block = ref->block;
    if (block_first_ts(block) >= from && block_last_ts(block) < to)
        return (struct rows){.count = block->rows};
    g_auto(ColumnView) ts = column_open(ref, block, COLUMN_TS);
    uint32_t first = column_seek(&ts, block->rows, from);
    return (struct rows){.first = first, .count = column_seek(&ts, block->rows, to) - first};
}

static GBytes *find_feedlets(struct scan *scan, const struct block_ref *ref)
{
    g_auto(ColumnView) threads = column_open(ref, ref->block, COLUMN_THREAD);
    uint32_t *ids = g_new(uint32_t, threads.dictionary_size);
    /* Threads by the thousand are short-lived, so remembering them would only take memory. */
    g_autoptr(Constants) own =
        threads.dictionary_size > MANY_THREADS ? constants_new(scan->snapshot) : NULL;
    constants_trim(scan->constants);
    for (uint32_t code = 0; code < threads.dictionary_size; code++)
        ids[code] = constants_feedlet(own ?: scan->constants, column_entry(&threads, code));
    return g_bytes_new_take(ids, threads.dictionary_size * sizeof *ids);
}

uint32_t scan_feedlets(struct scan *scan, const struct block_ref *ref, uint32_t *feedlet_of_code)
{
    struct memo_key key = memo_key(scan->snapshot, ref, MEMO_FEEDLETS, 0);
    g_autoptr(GBytes) known = memo_claim(key) ?: memo_keep(key, find_feedlets(scan, ref));
    const uint32_t *ids = g_bytes_get_data(known, NULL);
    const uint64_t *bits = scan->selected_feedlets;
    uint32_t selected = 0;
    for (uint32_t code = 0; code < ref->block->columns[COLUMN_THREAD].dictionary_size; code++) {
        bool is_selected = !bits || bits[ids[code] / WORD_BITS] >> ids[code] % WORD_BITS & 1;
        feedlet_of_code[code] = is_selected ? ids[code] : FEEDLET_NOT_SELECTED;
        selected += is_selected;
    }
    return selected;
}

VECTORIZED static void keep_feedlets(struct scan *scan, const uint32_t *feedlet_of_code)
{
    g_auto(ColumnView) threads = column_open(scan->ref, scan->ref->block, COLUMN_THREAD);
    const struct rows rows = scan->rows;
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows.count; place += RUN_ROWS) {
        const struct rows run = {MIN(rows.count - place, RUN_ROWS), rows.first + place,
                                 rows.list ? rows.list + place : NULL};
        uint64_t codes[RUN_ROWS];
        rows_gather(&run, &threads, codes);
        for (uint32_t i = 0; i < run.count; i++) {
            scan->list[count] = (uint16_t)rows_at(&run, i);
            count += feedlet_of_code[codes[i]] != FEEDLET_NOT_SELECTED;
        }
    }
    scan->rows = (struct rows){.count = count, .list = scan->list};
}

/* The rows of a block that pass a filter. Only if some do and some do not are there any words. */
struct passing {
    uint64_t count;
    uint64_t words[];
};

static GBytes *find_passing(struct scan *scan, const struct block_ref *ref)
{
    struct row_set set;
    sieve_rows(scan->sieve, ref, &set);
    uint32_t rows = ref->block->rows;
    uint32_t count = row_set_count(set.words, 0, rows);
    size_t size = count > 0 && count < rows ? row_set_words(rows) * sizeof *set.words : 0;
    struct passing *passing = g_malloc(sizeof *passing + size);
    passing->count = count;
    memcpy(passing->words, set.words, size);
    return g_bytes_new_take(passing, sizeof *passing + size);
}

/* Returns how many rows pass. If that is neither none nor all, `*kept` holds a struct passing. */
static uint32_t filter_block(struct scan *scan, const struct block_ref *ref, GBytes **kept)
{
    enum outcome outcome = scan->sieve ? sieve_outcome(scan->sieve, ref) : OUTCOME_ALL;
    if (outcome != OUTCOME_SOME)
        return outcome == OUTCOME_ALL ? ref->block->rows : 0;
    struct memo_key key =
        memo_key(scan->snapshot, ref, MEMO_PASSING_ROWS, filter_serial(scan->selection.filter));
    *kept = memo_claim(key) ?: memo_keep(key, find_passing(scan, ref));
    return (uint32_t)((const struct passing *)g_bytes_get_data(*kept, NULL))->count;
}

/* The rows in the range that pass. Without room for a `list`, only their count is of use. */
static struct rows passing_between(struct scan *scan, const struct block_ref *ref, int64_t from,
                                   int64_t to, uint16_t *list)
{
    g_autoptr(GBytes) kept = NULL;
    uint32_t count = filter_block(scan, ref, &kept);
    struct rows rows = count > 0 ? rows_between(ref, from, to) : (struct rows){0};
    if (rows.count == 0 || count == ref->block->rows)
        return rows;
    const struct passing *passing = g_bytes_get_data(kept, NULL);
    uint32_t end = rows.first + rows.count;
    if (list)
        count = row_set_list(passing->words, rows.first, end, list);
    else if (rows.count < ref->block->rows)
        count = row_set_count(passing->words, rows.first, end);
    return (struct rows){.count = count, .list = list};
}

bool scan_passing_rows(struct scan *scan, const struct block_ref *ref)
{
    scan->ref = ref;
    scan->rows = passing_between(scan, ref, INT64_MIN, INT64_MAX, scan->list);
    return scan->rows.count > 0;
}

uint32_t scan_count_passing(struct scan *scan, const struct block_ref *ref)
{
    return passing_between(scan, ref, INT64_MIN, INT64_MAX, NULL).count;
}

bool scan_block_between(struct scan *scan, const struct block_ref *ref, int64_t from, int64_t to)
{
    scan->ref = ref;
    scan->rows = (struct rows){0};
    if (!may_match_between(scan, ref, from, to))
        return false;
    constants_trim(scan->constants);
    uint32_t feedlet_of_code[BLOCK_ROWS];
    uint32_t threads = ref->block->columns[COLUMN_THREAD].dictionary_size;
    uint32_t selected =
        scan->selected_feedlets ? scan_feedlets(scan, ref, feedlet_of_code) : threads;
    if (selected > 0)
        scan->rows = passing_between(scan, ref, from, to, scan->list);
    if (scan->rows.count > 0 && selected < threads)
        keep_feedlets(scan, feedlet_of_code);
    return scan->rows.count > 0;
}

uint32_t scan_count_between(struct scan *scan, const struct block_ref *ref, int64_t from,
                            int64_t to)
{
    if (scan->selected_feedlets)
        return scan_block_between(scan, ref, from, to) ? scan->rows.count : 0;
    return may_match_between(scan, ref, from, to) ? passing_between(scan, ref, from, to, NULL).count
                                                  : 0;
}

bool scan_block(struct scan *scan, const struct block_ref *ref)
{
    return scan_block_between(scan, ref, scan->selection.from, scan->selection.to);
}

void scan_gather(const struct scan *scan, unsigned column, uint64_t *out)
{
    g_auto(ColumnView) view = column_open(scan->ref, scan->ref->block, column);
    rows_gather(&scan->rows, &view, out);
}

struct share {
    const struct snapshot *snapshot;
    const struct selection *selection;
    struct visitor *visitor;
    atomic_uint *next_block;
    struct progress *progress;
};

static gpointer visit_share(gpointer share_pointer)
{
    const struct share *share = share_pointer;
    g_autoptr(Scan) scan = scan_new(share->snapshot, share->selection);
    for (unsigned next; (next = (*share->next_block)++) < share->snapshot->block_count &&
                        !progress_is_cancelled(share->progress);) {
        const struct block_ref *ref = &share->snapshot->blocks[next];
        if (scan->is_type_selected[ref->type->index])
            share->visitor->visit(share->visitor, scan, ref);
    }
    return NULL;
}

bool scan_in_parallel(const struct snapshot *snapshot, const struct selection *selection,
                      struct visitors visitors, struct progress *progress)
{
    /* Starting a thread costs about as much as scanning a block. */
    unsigned count = snapshot->event_count > (uint64_t)8 * BLOCK_ROWS ? worker_count() : 1;
    atomic_uint next_block = 0;
    struct share shares[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        gpointer visitor = (char *)visitors.first + i * visitors.stride;
        shares[i] = (struct share){snapshot, selection, visitor, &next_block, progress};
    }
    workers_run(count, visit_share, shares, sizeof *shares);
    return !progress_is_cancelled(progress);
}

struct counter_visitor {
    struct visitor visitor;
    _Atomic uint64_t *counts;
};

static void count_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    ((struct counter_visitor *)visitor)->counts[ref->type->index] +=
        scan_count_between(scan, ref, scan->selection.from, scan->selection.to);
}

uint64_t *scan_count_by_type(const struct snapshot *snapshot, const struct selection *selection,
                             struct progress *progress)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, snapshot->types->len + 1);
    struct counter_visitor counter = {{count_block}, (_Atomic uint64_t *)counts};
    return scan_in_parallel(snapshot, selection, ONE_VISITOR(&counter), progress)
               ? g_steal_pointer(&counts)
               : NULL;
}
