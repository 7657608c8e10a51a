/*
 * Blocks are in order of start and may overlap, so a chunk is taken a window at a time: the least
 * keys above the previous window's are collected from the blocks that can hold any, and sorted.
 */
#include "index/query/walk.h"

#include "index/query/scan.h"

/* Ends further than this from their chunk's start count as equal, so that keys cannot overflow. */
#define FURTHEST_END (INT64_C(1) << 58)

enum {
    /* Wide events make a window shorter. */
    CELLS_PER_WINDOW_EVENT = 24,
    DIGIT_BITS = 11
};

struct key {
    int64_t end;    /* in sixteenths of a nanosecond from the chunk's start */
    uint64_t place; /* in the file */
};

struct entry {
    struct key key;
    uint32_t source, row;
};

/* A block of the current chunk that still has events to give. */
struct source_block {
    const struct block_ref *ref;
    int64_t least_end; /* none of those has a lesser one */
    uint32_t latest;   /* its last entry in the window, plus 1; see walk.links */
};

/* Where an entry's cells are, and the previous entry of the same block, plus 1. */
struct link {
    uint32_t offset, previous;
};

struct walk {
    struct scan *scan;
    struct progress *progress;
    size_t window;
    unsigned next_block;
    GArray *sources;         /* struct source_block */
    struct key floor;        /* all up to this has been given */
    struct key ceiling;      /* all above this waits for a later window */
    GArray *entries, *spare; /* struct entry */
    GArray *links;           /* struct link, per entry */
    GArray *cells;           /* uint64_t */
    unsigned given;          /* of the entries */
    uint64_t columns[4][BLOCK_ROWS];
};

static const struct key least_key = {INT64_MIN, 0};
static const struct key greatest_key = {INT64_MAX, UINT64_MAX};

static bool is_before(struct key left, struct key right)
{
    return left.end < right.end || (left.end == right.end && left.place < right.place);
}

static int64_t end_of(const struct block_ref *ref, int64_t end_ts, int64_t remainder)
{
    int64_t start = CLAMP(ref->chunk->start_ts, TS_LEAST, TS_GREATEST);
    return CLAMP(end_ts - start, -FURTHEST_END, FURTHEST_END) * END_REMAINDERS_PER_NANOSECOND +
           remainder;
}

static struct entry *entry_at(const GArray *entries, size_t index)
{
    return &g_array_index(entries, struct entry, index);
}

static struct source_block *source_at(const struct walk *walk, size_t index)
{
    return &g_array_index(walk->sources, struct source_block, index);
}

/* Derived events come only when they are asked for by type. */
static bool may_match(const struct scan *scan, const struct block_ref *ref)
{
    return (!ref->layout->is_derived || scan->selection.types) && scan_may_match(scan, ref);
}

struct walk *walk_new(const struct snapshot *snapshot, const struct selection *selection,
                      size_t window, struct progress *progress)
{
    /* Clearing the columns would cost a small question more than all the rest of it. */
    struct walk *walk = memset(g_new(struct walk, 1), 0, offsetof(struct walk, columns));
    walk->scan = scan_new(snapshot, selection);
    walk->progress = progress;
    walk->window = window;
    walk->sources = g_array_new(false, false, sizeof(struct source_block));
    walk->entries = g_array_new(false, false, sizeof(struct entry));
    walk->spare = g_array_new(false, false, sizeof(struct entry));
    walk->links = g_array_new(false, false, sizeof(struct link));
    walk->cells = g_array_new(false, false, sizeof(uint64_t));
    walk->ceiling = greatest_key;
    for (unsigned i = 0; progress && i < snapshot->block_count; i++)
        progress->total += may_match(walk->scan, &snapshot->blocks[i]);
    return walk;
}

void walk_free(struct walk *walk)
{
    GArray *arrays[] = {walk->sources, walk->entries, walk->spare, walk->links, walk->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    scan_free(walk->scan);
    g_free(walk);
}

static int compare_entries(const void *left, const void *right)
{
    struct key one = ((const struct entry *)left)->key;
    struct key other = ((const struct entry *)right)->key;
    return is_before(other, one) - is_before(one, other);
}

static size_t digit_of(const struct entry *entry, int64_t least, unsigned shift)
{
    return ((uint64_t)entry->key.end - (uint64_t)least) >> shift & ((1 << DIGIT_BITS) - 1);
}

static void sort_by_digit(struct walk *walk, int64_t least, unsigned shift)
{
    GArray *from = walk->entries;
    uint32_t places[(1 << DIGIT_BITS) + 1] = {0};
    for (size_t i = 0; i < from->len; i++)
        places[digit_of(entry_at(from, i), least, shift) + 1]++;
    for (size_t digit = 1; digit < G_N_ELEMENTS(places); digit++)
        places[digit] += places[digit - 1];
    g_array_set_size(walk->spare, from->len);
    for (size_t i = 0; i < from->len; i++)
        *entry_at(walk->spare, places[digit_of(entry_at(from, i), least, shift)]++) =
            *entry_at(from, i);
    walk->entries = walk->spare;
    walk->spare = from;
}

/* By the top two digits of the end, which leaves few that must be compared. */
static void sort_entries(struct walk *walk)
{
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (size_t i = 0; i < walk->entries->len; i++) {
        least = MIN(least, entry_at(walk->entries, i)->key.end);
        greatest = MAX(greatest, entry_at(walk->entries, i)->key.end);
    }
    unsigned bits = g_bit_storage((uint64_t)greatest - (uint64_t)least);
    unsigned shift = MAX(bits, 2 * DIGIT_BITS) - 2 * DIGIT_BITS;
    sort_by_digit(walk, least, shift);
    sort_by_digit(walk, least, shift + DIGIT_BITS);
    for (size_t first = 0, count; first < walk->entries->len; first += count) {
        struct entry *run = entry_at(walk->entries, first);
        uint64_t top = ((uint64_t)run->key.end - (uint64_t)least) >> shift;
        for (count = 1; first + count < walk->entries->len &&
                        ((uint64_t)run[count].key.end - (uint64_t)least) >> shift == top;)
            count++;
        if (count > 1)
            qsort(run, count, sizeof *run, compare_entries);
    }
}

/* The entries must be sorted. */
static void keep_first(struct walk *walk, unsigned count)
{
    if (count < walk->entries->len) {
        walk->ceiling = entry_at(walk->entries, count - 1)->key;
        g_array_set_size(walk->entries, count);
    }
}

static void collect_from(struct walk *walk, uint32_t index)
{
    static const unsigned key_columns[] = {COLUMN_TS, COLUMN_DUR, COLUMN_END_REMAINDER,
                                           COLUMN_ORDINAL};
    struct source_block *source = source_at(walk, index);
    source->least_end = INT64_MAX;
    if (!scan_block(walk->scan, source->ref))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(key_columns); i++)
        scan_gather(walk->scan, key_columns[i], walk->columns[i]);
    const struct rows *rows = &walk->scan->rows;
    unsigned count = walk->entries->len;
    g_array_set_size(walk->entries, count + rows->count);
    for (uint32_t i = 0; i < rows->count; i++) {
        struct key key = {end_of(source->ref, (int64_t)(walk->columns[0][i] + walk->columns[1][i]),
                                 (int64_t)walk->columns[2][i]),
                          source->ref->block->first_event + walk->columns[3][i]};
        if (!is_before(walk->floor, key))
            continue;
        source->least_end = MIN(source->least_end, key.end);
        if (!is_before(walk->ceiling, key))
            *entry_at(walk->entries, count++) = (struct entry){key, index, rows_at(rows, i)};
    }
    g_array_set_size(walk->entries, count);
}

static void collect_window(struct walk *walk)
{
    for (uint32_t i = 0; i < walk->sources->len; i++) {
        if (source_at(walk, i)->least_end <= walk->ceiling.end)
            collect_from(walk, i);
        if (walk->entries->len > 2 * walk->window) {
            sort_entries(walk);
            keep_first(walk, (unsigned)(walk->window + walk->window / 2));
        }
    }
    sort_entries(walk);
}

/* Gives each entry its place among the cells, and ends the window where those run out. */
static void link_entries(struct walk *walk)
{
    uint32_t used = 0;
    unsigned count = 0;
    g_array_set_size(walk->links, walk->entries->len);
    for (; count < walk->entries->len && used < walk->window * CELLS_PER_WINDOW_EVENT; count++) {
        struct source_block *source = source_at(walk, entry_at(walk->entries, count)->source);
        g_array_index(walk->links, struct link, count) = (struct link){used, source->latest};
        source->latest = count + 1;
        used += source->ref->block->column_count;
    }
    keep_first(walk, count);
    g_array_set_size(walk->cells, used);
}

static void copy_cells(struct walk *walk, struct source_block *source)
{
    const struct block *block = source->ref->block;
    g_autofree struct column_view *views = g_new(struct column_view, block->column_count);
    for (unsigned column = 0; column < block->column_count; column++)
        views[column] = column_open(source->ref, block, column);
    while (source->latest) {
        struct link link = g_array_index(walk->links, struct link, source->latest - 1);
        uint32_t row = entry_at(walk->entries, source->latest - 1)->row;
        uint64_t *cells = &g_array_index(walk->cells, uint64_t, link.offset);
        for (unsigned column = 0; column < block->column_count; column++)
            cells[column] = column_get(&views[column], row);
        source->latest = link.previous;
    }
    for (unsigned column = 0; column < block->column_count; column++)
        column_close(&views[column]);
}

static bool is_spent(const struct walk *walk, const struct source_block *source)
{
    const struct block *block = source->ref->block;
    int64_t greatest_remainder = block->columns[COLUMN_END_REMAINDER].values.greatest;
    return source->least_end == INT64_MAX ||
           end_of(source->ref, block->last_end, greatest_remainder) < walk->floor.end;
}

static void drop_spent_sources(struct walk *walk)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < walk->sources->len; i++)
        if (!is_spent(walk, source_at(walk, i)))
            *source_at(walk, kept++) = *source_at(walk, i);
    progress_advance(walk->progress, walk->sources->len - kept, NULL);
    g_array_set_size(walk->sources, kept);
}

/* Moves on to the next chunk that may have selected events, if there is one. */
static void begin_chunk(struct walk *walk)
{
    const struct snapshot *snapshot = walk->scan->snapshot;
    walk->floor = least_key;
    for (; walk->next_block < snapshot->block_count; walk->next_block++) {
        const struct block_ref *ref = &snapshot->blocks[walk->next_block];
        if (walk->sources->len > 0 && source_at(walk, 0)->ref->chunk != ref->chunk)
            break;
        const struct column *columns = ref->block->columns;
        struct source_block source = {
            .ref = ref,
            .least_end = end_of(ref, block_first_ts(ref->block) + columns[COLUMN_DUR].values.least,
                                columns[COLUMN_END_REMAINDER].values.least)};
        if (may_match(walk->scan, ref))
            g_array_append_val(walk->sources, source);
    }
}

static bool next_window(struct walk *walk)
{
    walk->floor = walk->ceiling;
    walk->ceiling = greatest_key;
    walk->given = 0;
    g_array_set_size(walk->entries, 0);
    drop_spent_sources(walk);
    if (walk->sources->len == 0)
        begin_chunk(walk);
    collect_window(walk);
    link_entries(walk);
    for (unsigned i = 0; i < walk->sources->len; i++)
        if (source_at(walk, i)->latest)
            copy_cells(walk, source_at(walk, i));
    return walk->sources->len > 0;
}

bool walk_next(struct walk *walk, struct event *event)
{
    while (walk->given == walk->entries->len)
        if (!next_window(walk))
            return false;
    uint32_t offset = g_array_index(walk->links, struct link, walk->given).offset;
    event->ref = source_at(walk, entry_at(walk->entries, walk->given++)->source)->ref;
    event->cells = &g_array_index(walk->cells, uint64_t, offset);
    return true;
}
