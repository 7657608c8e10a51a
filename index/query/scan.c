#include "index/query/scan.h"

#include "index/filter/matching.h"
#include "index/filter/sieve.h"
#include "index/query/memo.h"
#include "index/store/blobs.h"
#include "index/workers.h"

enum {
    /* Most blocks of a large trace take a worker less time than taking its turn does. */
    TURNS_PER_SCAN = 512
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
    scan->feedlets = (struct block_feedlets){snapshot, .constants = scan->constants};
    scan->held = (struct held_blob){0};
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
    g_clear_pointer(&scan->held.bytes, g_bytes_unref);
    block_feedlets_clear(&scan->feedlets);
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

struct column_view scan_column(struct scan *scan, const struct block_ref *ref,
                               const struct block *block, unsigned column)
{
    const struct packed *packed = &block->columns[column].values;
    struct store *store = ref->trace->trace->store;
    struct held_blob *held = &scan->held;
    if (packed->blob && (held->store != store || held->id != packed->blob)) {
        g_clear_pointer(&held->bytes, g_bytes_unref);
        *held = (struct held_blob){store, packed->blob, blobs_get(store, packed->blob)};
    }
    const uint8_t *bytes = packed->blob && held->bytes ? g_bytes_get_data(held->bytes, NULL) : NULL;
    return (struct column_view){.values =
                                    unpacker_over(packed, bytes ? bytes + packed->offset : NULL)};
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

static struct memo_key filter_key(const struct scan *scan, const struct block_ref *ref,
                                  enum memo_kind kind)
{
    return memo_key(scan->snapshot, ref, kind, filter_serial(scan->selection.filter));
}

bool scan_goes_by_thread(struct scan *scan, const struct block_ref *ref)
{
    return scan->sieve && ref->block->summary && sieve_goes_by_thread(scan->sieve, ref);
}

static GBytes *find_passing_threads(struct scan *scan, const struct block_ref *ref)
{
    struct row_set codes;
    sieve_threads(scan->sieve, ref, &codes);
    uint32_t words = row_set_words(ref->block->columns[COLUMN_THREAD].dictionary_size);
    return g_bytes_new(codes.words, words * sizeof *codes.words);
}

static bool has_bit(const uint64_t *words, uint32_t number)
{
    return words[number / WORD_BITS] >> number % WORD_BITS & 1;
}

/* Leaves the codes that have their bits in both sets, either of which may be NULL, and counts them.
 */
static uint32_t strike_out(uint32_t *feedlet_of_code, uint32_t count, const uint64_t *feedlets,
                           const uint64_t *codes)
{
    uint32_t selected = 0;
    for (uint32_t code = 0; code < count; code++) {
        uint32_t is_in = (uint32_t)(!feedlets || has_bit(feedlets, feedlet_of_code[code])) &
                         (uint32_t)(!codes || has_bit(codes, code));
        feedlet_of_code[code] |= FEEDLET_NOT_SELECTED * (1 - is_in);
        selected += is_in;
    }
    return selected;
}

uint32_t scan_feedlets(struct scan *scan, const struct block_ref *ref, uint32_t *feedlet_of_code)
{
    g_autoptr(GBytes) passing = NULL;
    if (scan_goes_by_thread(scan, ref)) {
        struct memo_key key = filter_key(scan, ref, MEMO_PASSING_THREADS);
        passing = memo_claim(key) ?: memo_keep(key, find_passing_threads(scan, ref));
    }
    uint32_t count = ref->block->columns[COLUMN_THREAD].dictionary_size;
    memcpy(feedlet_of_code, block_feedlets_get(&scan->feedlets, ref),
           count * sizeof *feedlet_of_code);
    if (!scan->selected_feedlets && !passing)
        return count;
    return strike_out(feedlet_of_code, count, scan->selected_feedlets,
                      passing ? g_bytes_get_data(passing, NULL) : NULL);
}

/* Narrows scan->rows to those whose threads are selected. */
static void keep_feedlets(struct scan *scan, const uint32_t *feedlet_of_code)
{
    const struct block *block = scan->ref->block;
    struct row_set codes = {0};
    for (uint32_t code = 0; code < block->columns[COLUMN_THREAD].dictionary_size; code++)
        codes.words[code / WORD_BITS] |= (uint64_t)(feedlet_of_code[code] != FEEDLET_NOT_SELECTED)
                                         << code % WORD_BITS;
    const struct rows rows = scan->rows;
    uint32_t first = rows_at(&rows, 0);
    uint32_t end = rows_at(&rows, rows.count - 1) + 1;
    struct row_set chosen;
    memset(chosen.words, 0xff, row_set_words(end) * sizeof *chosen.words);
    const struct column_view threads = scan_column(scan, scan->ref, block, COLUMN_THREAD);
    match_codes(&threads.values, &codes, end, &chosen);
    uint32_t count = rows.list ? 0 : row_set_list(chosen.words, first, end, scan->list);
    for (uint32_t place = 0; rows.list && place < rows.count; place++) {
        scan->list[count] = rows.list[place];
        count += has_bit(chosen.words, rows.list[place]);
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
    struct memo_key key = filter_key(scan, ref, MEMO_PASSING_ROWS);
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

/* The number of events of the selected threads, from the block's coarsest summary. */
static uint32_t count_by_thread(struct scan *scan, const struct block_ref *ref)
{
    uint32_t feedlet_of_code[BLOCK_ROWS];
    if (scan_feedlets(scan, ref, feedlet_of_code) == 0)
        return 0;
    const struct block *summary = ref->block;
    while (summary->summary)
        summary = summary->summary;
    g_autofree uint64_t *threads = g_new(uint64_t, (size_t)summary->rows * 2);
    uint64_t *events = threads + summary->rows;
    struct column_view view = scan_column(scan, ref, summary, COLUMN_THREAD);
    unpack_range(&view.values, 0, summary->rows, threads);
    view = scan_column(scan, ref, summary, SUMMARY_COUNT);
    unpack_range(&view.values, 0, summary->rows, events);
    uint64_t count = 0;
    for (uint32_t row = 0; row < summary->rows; row++)
        count += events[row] * (feedlet_of_code[threads[row]] != FEEDLET_NOT_SELECTED);
    return (uint32_t)count;
}

static bool is_counted_by_thread(struct scan *scan, const struct block_ref *ref, int64_t from,
                                 int64_t to)
{
    const struct block *block = ref->block;
    if (!block->summary || block_first_ts(block) < from || block_last_ts(block) >= to)
        return false;
    bool all_pass = !scan->sieve || sieve_outcome(scan->sieve, ref) == OUTCOME_ALL;
    return all_pass ? scan->selected_feedlets != NULL : scan_goes_by_thread(scan, ref);
}

uint32_t scan_count_between(struct scan *scan, const struct block_ref *ref, int64_t from,
                            int64_t to)
{
    if (!may_match_between(scan, ref, from, to))
        return 0;
    if (is_counted_by_thread(scan, ref, from, to))
        return count_by_thread(scan, ref);
    if (scan->selected_feedlets)
        return scan_block_between(scan, ref, from, to) ? scan->rows.count : 0;
    return passing_between(scan, ref, from, to, NULL).count;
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

/* Descriptions lie all over the heap, and come much sooner when they are sent for together. */
static void fetch_descriptions(const struct block_ref *refs, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        __builtin_prefetch(refs[i].block);
        for (unsigned column = 0; column <= COLUMN_THREAD; column++)
            __builtin_prefetch(&refs[i].block->columns[column].dictionary_size);
    }
}

static gpointer visit_share(gpointer share_pointer)
{
    const struct share *share = share_pointer;
    g_autoptr(Scan) scan = scan_new(share->snapshot, share->selection);
    const unsigned count = share->snapshot->block_count;
    const unsigned turn = count / TURNS_PER_SCAN + 1;
    for (unsigned first; (first = atomic_fetch_add(share->next_block, turn)) < count;) {
        const struct block_ref *refs = &share->snapshot->blocks[first];
        unsigned taken = MIN(count - first, turn);
        fetch_descriptions(refs, taken);
        for (unsigned i = 0; i < taken && !progress_is_cancelled(share->progress); i++)
            if (scan->is_type_selected[refs[i].type->index])
                share->visitor->visit(share->visitor, scan, &refs[i]);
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
