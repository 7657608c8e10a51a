#include "index/store/draft.h"

#include "index/store/order.h"
#include "index/store/summary.h"

enum {
    CACHE_LINE_BYTES = 64,
    /* Most blocks are tiny, and malloc() for each of their arrays would cost more than packing. */
    SPARE_CELL_BYTES = 8,
    MOST_SPARE_BYTES = 4096
};

struct packer {
    struct order order;
    GArray *code_of_constant; /* uint32_t: code + 1, and all zero between columns */
    uint64_t leading[COLUMN_THREAD + 1][BLOCK_ROWS]; /* kept for the summary */
    uint64_t other[BLOCK_ROWS], dictionary[BLOCK_ROWS];
};

struct draft *draft_new(uint32_t rows, uint32_t column_count)
{
    size_t head = sizeof(struct draft) + column_count * sizeof(struct draft_column);
    size_t spare = MIN(((size_t)rows + 2) * column_count * SPARE_CELL_BYTES, MOST_SPARE_BYTES);
    struct draft *draft = memset(g_malloc(head + spare), 0, head);
    draft->block = block_new(rows, column_count);
    draft->column_count = column_count;
    draft->spare = (uint8_t *)draft + head;
    draft->end = draft->spare + spare;
    return draft;
}

/* Memory that lasts as long as the draft. Of its `room`, only `size` bytes stay its own. */
static void *allocate(struct draft *draft, size_t size, size_t room)
{
    if (room > (size_t)(draft->end - draft->spare))
        return g_malloc(room);
    uint8_t *memory = draft->spare;
    draft->spare += (size + 7) / 8 * 8;
    return memory;
}

static void release(const struct draft *draft, void *memory)
{
    if ((uintptr_t)memory < (uintptr_t)draft || (uintptr_t)memory >= (uintptr_t)draft->end)
        g_free(memory);
}

void draft_free(struct draft *draft)
{
    if (draft->summary)
        draft_free(draft->summary);
    for (uint32_t i = 0; i < draft->column_count; i++) {
        release(draft, draft->columns[i].bits);
        release(draft, draft->columns[i].dictionary);
    }
    g_free(draft->block);
    g_free(draft);
}

/* `count` is the number of rows, or 1 if all have the same value. */
static void pack_values(struct draft *draft, unsigned column, const uint64_t *values, size_t count)
{
    struct packed *packed = &draft->block->columns[column].values;
    packed_bound(packed, values, count);
    if (packed_width(packed) == 0)
        return;
    draft->columns[column].bits =
        allocate(draft, packed_size(packed, count), packed_room(packed, count));
    packed_fill(packed, values, count, draft->columns[column].bits);
}

void draft_pack_column(struct draft *draft, unsigned column, const uint64_t *values)
{
    pack_values(draft, column, values, draft->block->rows);
}

struct packer *packer_new(void)
{
    struct packer *packer = g_new(struct packer, 1);
    packer->code_of_constant = g_array_new(false, true, sizeof(uint32_t));
    return packer;
}

void packer_free(struct packer *packer)
{
    g_array_unref(packer->code_of_constant);
    g_free(packer);
}

static bool is_uniform(const uint64_t *values, uint32_t count)
{
    return memcmp(values, values + 1, (count - 1) * sizeof *values) == 0;
}

/* A block outgrows the nearer caches, and comes back faster in order than as it is sorted. */
static void fetch_column(const uint64_t *values, uint32_t count)
{
    for (uint32_t row = 0; row < count; row += CACHE_LINE_BYTES / sizeof *values)
        __builtin_prefetch(values + row, 0, 2);
}

/* Gives `codes` in sorted order. */
static void make_dictionary(struct packer *packer, struct draft *draft, unsigned column,
                            const uint64_t *unsorted, uint64_t *codes, uint32_t count)
{
    uint32_t *code_of = &g_array_index(packer->code_of_constant, uint32_t, 0);
    uint32_t size = 0;
    for (uint32_t row = 0; row < count; row++) {
        uint64_t id = unsorted[packer->order.rows[row]];
        if (G_UNLIKELY(!code_of[id])) {
            packer->dictionary[size++] = id;
            code_of[id] = size;
        }
        codes[row] = code_of[id] - 1;
    }
    for (uint32_t code = 0; code < size; code++)
        code_of[packer->dictionary[code]] = 0;
    draft->block->columns[column].dictionary_size = size;
    size_t bytes = size * sizeof *packer->dictionary;
    draft->columns[column].dictionary =
        memcpy(allocate(draft, bytes, bytes), packer->dictionary, bytes);
}

static void pack_column(struct packer *packer, struct draft *draft, unsigned column,
                        const uint64_t *unsorted, bool holds_constants)
{
    bool is_leading = column <= COLUMN_THREAD;
    uint64_t *values = is_leading ? packer->leading[column] : packer->other;
    uint32_t count = draft->block->rows;
    if (!is_leading && is_uniform(unsorted, count))
        count = 1;
    fetch_column(unsorted, count);
    if (holds_constants)
        make_dictionary(packer, draft, column, unsorted, values, count);
    else
        for (uint32_t row = 0; row < count; row++)
            values[row] = unsorted[packer->order.rows[row]];
    pack_values(draft, column, values, count);
}

VECTORIZED static int64_t find_last_end(const struct event_block *events)
{
    const int64_t *ts = (const int64_t *)event_block_column(events, COLUMN_TS);
    const int64_t *dur = (const int64_t *)event_block_column(events, COLUMN_DUR);
    int64_t last_end = INT64_MIN;
    for (uint32_t row = 0; row < events->rows; row++) {
        int64_t end = ts[row] + MAX(dur[row], 0);
        last_end = MAX(last_end, end);
    }
    return last_end;
}

struct draft *packer_pack(struct packer *packer, const struct layout *layout,
                          unsigned constant_count, const struct event_block *events)
{
    struct draft *draft = draft_new(events->rows, layout->column_count);
    draft->block->layout = events->layout;
    draft->block->last_end = find_last_end(events);
    if (packer->code_of_constant->len < constant_count)
        g_array_set_size(packer->code_of_constant, constant_count);
    order_by_time(&packer->order, (const int64_t *)event_block_column(events, COLUMN_TS),
                  events->rows);
    for (unsigned column = 0; column < COLUMN_FIELDS; column++)
        pack_column(packer, draft, column, event_block_column(events, column),
                    column == COLUMN_THREAD || column == COLUMN_STACK);
    for (const struct field *field = layout->fields; field < layout->fields + layout->field_count;
         field++)
        if (field->column >= COLUMN_FIELDS)
            pack_column(packer, draft, field->column, event_block_column(events, field->column),
                        field_is_constant(field));
    summarize(draft, packer->leading[COLUMN_TS], packer->leading[COLUMN_DUR],
              packer->leading[COLUMN_THREAD]);
    return draft;
}
