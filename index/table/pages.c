/*
 * Each worker keeps the first rows that it has met after the start, and the last of those bars the
 * way to all later ones: whole blocks by their bounds, then codes, then single numbers.
 */
#include "index/table/walk.h"

#include "index/workers.h"

struct candidate {
    struct place place; /* owns its text */
    struct table_row row;
};

struct search {
    struct walk walk;
    const struct place *start; /* only rows after it count; NULL for all */
    unsigned limit;
    GArray *legs; /* the most promising first */
    atomic_uint next_leg;
};

struct picker {
    struct visitor visitor;
    struct search *search;
    GArray *heap; /* struct candidate, with the one that is met last on top */
    struct key_reader *reader;
    struct leg leg; /* of the block at hand */
    struct column_view ordinals;
    bool has_ordinals; /* they are loaded once a row is offered */
    bool is_code_wanted[BLOCK_ROWS];
};

static int compare_candidates(gconstpointer one, gconstpointer other, gpointer walk)
{
    return walk_compare(walk, &((const struct candidate *)one)->place,
                        &((const struct candidate *)other)->place);
}

static void heap_push(GArray *heap, struct walk *walk, const struct candidate *candidate)
{
    size_t place = heap->len;
    struct candidate *items = (struct candidate *)g_array_set_size(heap, heap->len + 1)->data;
    for (; place > 0 && compare_candidates(&items[(place - 1) / 2], candidate, walk) < 0;
         place = (place - 1) / 2)
        items[place] = items[(place - 1) / 2];
    items[place] = *candidate;
}

static void heap_replace_top(GArray *heap, struct walk *walk, const struct candidate *candidate)
{
    struct candidate *items = (struct candidate *)heap->data;
    place_clear(&items[0].place);
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < heap->len; place = child) {
        child +=
            child + 1 < heap->len && compare_candidates(&items[child], &items[child + 1], walk) < 0;
        if (compare_candidates(&items[child], candidate, walk) < 0)
            break;
        items[place] = items[child];
    }
    items[place] = *candidate;
}

/* Only rows before this one can be on the page; NULL while the page is not full. */
static const struct place *barrier(const struct picker *picker)
{
    if (picker->heap->len < picker->search->limit)
        return NULL;
    return &g_array_index(picker->heap, struct candidate, 0).place;
}

static bool is_after_start(const struct search *search, const struct place *place)
{
    return !search->start || walk_compare(&search->walk, place, search->start) > 0;
}

static bool is_wanted_between(const struct picker *picker, const struct place *first,
                              const struct place *last)
{
    const struct search *search = picker->search;
    return is_after_start(search, last) &&
           (!barrier(picker) || walk_compare(&search->walk, first, barrier(picker)) < 0);
}

/* Whether any row of the block with this key could be on the page. */
static bool is_key_wanted(const struct picker *picker, struct sort_key key)
{
    return is_wanted_between(picker, &(struct place){key, picker->leg.first.event_id},
                             &(struct place){key, picker->leg.last.event_id});
}

/* Returns whether the row was taken. */
static bool offer(struct picker *picker, const struct scan *scan, uint32_t place_in_scan)
{
    if (!picker->has_ordinals)
        picker->ordinals = column_open(scan->ref, scan->ref->block, COLUMN_ORDINAL);
    picker->has_ordinals = true;
    uint32_t row = rows_at(&scan->rows, place_in_scan);
    struct place place = {key_reader_key(picker->reader, place_in_scan),
                          block_event_id(scan->ref, column_get(&picker->ordinals, row))};
    if (!is_wanted_between(picker, &place, &place))
        return false;
    struct candidate candidate = {place_copy(&place), {scan->ref, row, place.event_id}};
    if (barrier(picker))
        heap_replace_top(picker->heap, &picker->search->walk, &candidate);
    else
        heap_push(picker->heap, &picker->search->walk, &candidate);
    return true;
}

static void pick_codes(struct picker *picker, const struct scan *scan)
{
    struct key_reader *reader = picker->reader;
    bool is_any_wanted = false;
    for (uint32_t code = 0; code < reader->code_count; code++) {
        picker->is_code_wanted[code] = is_key_wanted(picker, key_reader_entry(reader, code)->key);
        is_any_wanted |= picker->is_code_wanted[code];
    }
    if (!is_any_wanted)
        return;
    key_reader_gather(reader);
    const uint32_t count = scan->rows.count;
    const bool is_backward = picker->search->walk.is_backward;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = is_backward ? count - 1 - i : i;
        uint32_t code = (uint32_t)reader->cells[place];
        if (G_UNLIKELY(picker->is_code_wanted[code]) && !offer(picker, scan, place))
            picker->is_code_wanted[code] = is_key_wanted(picker, key_reader_key(reader, place));
    }
}

/* The plain numbers that could be on the page. */
struct range {
    int64_t least, greatest;
    bool has_null;
};

/* Leaves out the numbers below `bound`, or those above it; and `bound` too unless it is wanted. */
static void range_cut(struct range *range, const struct picker *picker, struct sort_key bound,
                      bool cuts_below)
{
    int64_t step = is_key_wanted(picker, bound) ? 0 : 1;
    if (cuts_below)
        range->least = saturating_add(bound.number, step);
    else
        range->greatest = saturating_add(bound.number, -step);
}

static struct range wanted_range(const struct picker *picker)
{
    const struct walk *walk = &picker->search->walk;
    const struct place *start = picker->search->start;
    const struct place *end = barrier(picker);
    struct range range = {INT64_MIN, INT64_MAX,
                          is_key_wanted(picker, (struct sort_key){.is_null = true})};
    if (start && !start->key.is_null)
        range_cut(&range, picker, start->key, !walk->is_falling);
    if (end && !end->key.is_null)
        range_cut(&range, picker, end->key, walk->is_falling);
    const struct place *among_nulls = walk->is_backward ? end : start;
    if (among_nulls && among_nulls->key.is_null)
        return (struct range){INT64_MAX, INT64_MIN, range.has_null};
    return range;
}

static void pick_numbers(struct picker *picker, const struct scan *scan)
{
    const struct key_reader *reader = picker->reader;
    const struct walk *walk = &picker->search->walk;
    key_reader_gather(picker->reader);
    const uint32_t count = scan->rows.count;
    const bool has_nulls = reader->has_nulls;
    /* Going the way that the page does fills it early, so that few rows are taken in vain. */
    const bool is_reversed =
        walk->column.unit == UNIT_EPOCH_NANOSECONDS ? walk->is_falling : walk->is_backward;
    struct range range = wanted_range(picker);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = is_reversed ? count - 1 - i : i;
        int64_t number = reader->cells[place];
        bool is_wanted = has_nulls && reader->is_null[place]
                             ? range.has_null
                             : (number >= range.least) & (number <= range.greatest);
        if (G_UNLIKELY(is_wanted) && offer(picker, scan, place))
            range = wanted_range(picker);
    }
}

/* The order of the blocks matters here, so each visit takes the next of the search's instead. */
static void pick(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct picker *picker = (struct picker *)visitor;
    struct search *search = picker->search;
    unsigned next = search->next_leg++;
    if (next >= search->legs->len)
        return;
    const struct leg *leg = &g_array_index(search->legs, struct leg, next);
    ref = leg->ref;
    if ((leg->is_known && !is_wanted_between(picker, &leg->first, &leg->last)) ||
        !table_scan_block(search->walk.table, scan, ref))
        return;
    picker->leg = *leg;
    picker->has_ordinals = false;
    key_reader_open(picker->reader, scan);
    if (picker->reader->is_coded)
        pick_codes(picker, scan);
    else
        pick_numbers(picker, scan);
    column_close(&picker->ordinals);
}

static int compare_legs(gconstpointer left, gconstpointer right, gpointer walk)
{
    const struct leg *one = left;
    const struct leg *other = right;
    if (one->is_known != other->is_known)
        return one->is_known - other->is_known;
    return walk_compare(walk, &one->first, &other->first);
}

static GArray *list_legs(struct search *search, struct key_reader *reader)
{
    struct walk *walk = &search->walk;
    const struct snapshot *snapshot = walk->table->snapshot;
    GArray *legs = g_array_new(false, false, sizeof(struct leg));
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        if (!table_may_match(walk->table, walk->type, &snapshot->blocks[i]))
            continue;
        struct leg leg = walk_leg(walk, reader, &snapshot->blocks[i]);
        if (!leg.is_known || is_after_start(search, &leg.last))
            g_array_append_val(legs, leg);
    }
    g_array_sort_with_data(legs, compare_legs, walk);
    return legs;
}

/* The first rows of all that the pickers found, in the table's order. Frees what they hold. */
static GArray *merge_picks(struct search *search, struct picker *pickers)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct candidate));
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        g_array_append_vals(all, pickers[i].heap->data, pickers[i].heap->len);
        g_array_unref(pickers[i].heap);
        key_reader_free(pickers[i].reader);
    }
    g_array_sort_with_data(all, compare_candidates, &search->walk);
    unsigned count = MIN(all->len, search->limit);
    GArray *rows = g_array_sized_new(false, false, sizeof(struct table_row), count);
    for (unsigned i = 0; i < count; i++) {
        unsigned place = search->walk.is_backward ? count - 1 - i : i;
        g_array_append_val(rows, g_array_index(all, struct candidate, place).row);
    }
    for (unsigned i = 0; i < all->len; i++)
        place_clear(&g_array_index(all, struct candidate, i).place);
    return rows;
}

static GArray *find_page(const struct walk *walk, const struct place *start, unsigned limit,
                         struct progress *progress)
{
    if (limit == 0)
        return g_array_new(false, false, sizeof(struct table_row));
    struct search search = {.walk = *walk, .start = start, .limit = limit};
    g_autofree struct picker *pickers = g_new0(struct picker, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        pickers[i].visitor.visit = pick;
        pickers[i].search = &search;
        pickers[i].heap = g_array_new(false, false, sizeof(struct candidate));
        pickers[i].reader = key_reader_new(walk->table->snapshot, &walk->column);
    }
    g_autoptr(GArray) legs = search.legs = list_legs(&search, pickers[0].reader);
    const struct table *table = walk->table;
    bool is_whole =
        scan_in_parallel(table->snapshot, &table->selection, EACH_VISITOR(pickers), progress);
    g_autoptr(GArray) rows = merge_picks(&search, pickers);
    return is_whole ? g_steal_pointer(&rows) : NULL;
}

GArray *table_page(const struct table *table, const struct table_order *order,
                   const struct table_row *next_to, enum direction direction, unsigned limit,
                   struct progress *progress)
{
    const struct walk walk = walk_of(table, order, direction);
    if (!next_to)
        return find_page(&walk, NULL, limit, progress);
    g_auto(Place) start = walk_place_of(&walk, next_to);
    return find_page(&walk, &start, limit, progress);
}

bool table_row_near(const struct table *table, const struct event_type *type, int64_t ts,
                    int64_t event_id, struct table_row *row, struct progress *progress)
{
    const struct table_order order = {.type = type, .column = "ts"};
    const struct walk walk = walk_of(table, &order, DIRECTION_FORWARD);
    const struct place start = {{.number = ts}, saturating_add(event_id, -1)};
    g_autoptr(GArray) rows = find_page(&walk, &start, 1, progress);
    if (rows && rows->len == 0) {
        g_array_unref(rows);
        rows = table_page(table, &order, NULL, DIRECTION_BACKWARD, 1, progress);
    }
    if (!rows || rows->len == 0)
        return false;
    *row = g_array_index(rows, struct table_row, 0);
    return true;
}
