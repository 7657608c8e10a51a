#include "index/query/scan.h"

#include "index/filter/sieve.h"

void rows_gather(const struct rows *rows, const struct column_view *view, uint64_t *out)
{
    if (rows->list)
        unpack_rows(&view->values, rows->list, rows->count, out);
    else
        unpack_range(&view->values, rows->first, rows->count, out);
}

struct scan *scan_new(const struct snapshot *snapshot, const struct selection *selection)
{
    struct scan *scan = g_new(struct scan, 1);
    scan->snapshot = snapshot;
    scan->selection = *selection;
    scan->constants = constants_new(snapshot);
    scan->sieve =
        selection->filter ? sieve_new(selection->filter, snapshot, scan->constants) : NULL;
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
    g_free(scan);
}

static bool may_match_between(const struct scan *scan, const struct block_ref *ref, int64_t from,
                              int64_t to)
{
    return scan->is_type_selected[ref->type->index] && from < to &&
           block_last_ts(ref->block) >= from && block_first_ts(ref->block) < to &&
           (!scan->sieve || sieve_may_pass(scan->sieve, ref));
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

static void keep_feedlets(struct scan *scan)
{
    g_auto(ColumnView) threads = column_open(scan->ref, scan->ref->block, COLUMN_THREAD);
    bool is_kept[BLOCK_ROWS];
    uint32_t kept_codes = 0;
    for (uint32_t code = 0; code < threads.dictionary_size; code++) {
        uint32_t feedlet = constants_feedlet(scan->constants, column_entry(&threads, code));
        is_kept[code] = selection_has_feedlet(&scan->selection, feedlet);
        kept_codes += is_kept[code];
    }
    if (kept_codes == threads.dictionary_size)
        return;
    uint32_t count = 0;
    const struct unpacker codes = threads.values;
    for (uint32_t place = 0; kept_codes > 0 && place < scan->rows.count; place++) {
        uint32_t row = scan->rows.first + place;
        scan->list[count] = (uint16_t)row;
        count += is_kept[unpack(&codes, row)];
    }
    scan->rows = (struct rows){.count = count, .list = scan->list};
}

bool scan_block_between(struct scan *scan, const struct block_ref *ref, int64_t from, int64_t to)
{
    scan->ref = ref;
    scan->rows = (struct rows){0};
    if (!may_match_between(scan, ref, from, to))
        return false;
    constants_trim(scan->constants);
    scan->rows = rows_between(ref, from, to);
    if (scan->rows.count > 0 && scan->selection.feedlets)
        keep_feedlets(scan);
    if (scan->rows.count > 0 && scan->sieve)
        scan->rows = sieve_rows(scan->sieve, ref, scan->rows, scan->list);
    return scan->rows.count > 0;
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
    GThread *threads[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        gpointer visitor = (char *)visitors.first + i * visitors.stride;
        shares[i] = (struct share){snapshot, selection, visitor, &next_block, progress};
    }
    for (unsigned i = 1; i < count; i++)
        threads[i] = g_thread_new("scan", visit_share, &shares[i]);
    visit_share(&shares[0]);
    for (unsigned i = 1; i < count; i++)
        g_thread_join(threads[i]);
    return !progress_is_cancelled(progress);
}

struct counter_visitor {
    struct visitor visitor;
    _Atomic uint64_t *counts;
};

static void count_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    if (scan_block(scan, ref))
        ((struct counter_visitor *)visitor)->counts[ref->type->index] += scan->rows.count;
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
