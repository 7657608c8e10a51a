#include "parser/batch.h"

#include <string.h>

enum {
    GROWTH = 8,
    RARE_GROWTH = 3,
    /* Keeps the columns of one row out of the same cache set. */
    COLUMN_STAGGER = 8,
    /* Blocks of very wide types are cut short at this many cells. */
    BLOCK_CELLS = 1 << 21,
    /* Once a batch has this many cells, only blocks that are tiny or of a common type grow. */
    BATCH_CELLS = 1 << 21,
    TINY_ROWS = 64,
    COMMON_SHARE = 32,
    NAME_BYTES = 4096
};

static void property_clear(struct property *property)
{
    g_free(property->key);
    g_free(property->value);
}

struct batch *batch_new(struct sink *sink)
{
    struct batch *batch = g_new0(struct batch, 1);
    batch->sink = sink;
    batch->layouts = g_ptr_array_new();
    batch->constants = g_array_new(false, false, sizeof(struct constant));
    g_array_append_val(batch->constants, (struct constant){.layout = CONSTANT_TEXT});
    batch->words = g_array_new(false, false, sizeof(uint64_t));
    batch->text = g_string_new(NULL);
    batch->properties = g_array_new(false, false, sizeof(struct property));
    g_array_set_clear_func(batch->properties, (GDestroyNotify)property_clear);
    batch->damage = g_ptr_array_new_with_free_func(g_free);
    return batch;
}

void batch_free(struct batch *batch)
{
    for (unsigned i = 0; i < batch->layouts->len; i++)
        g_free(batch->blocks[i].cells);
    g_free(batch->blocks);
    g_ptr_array_unref(batch->layouts);
    g_array_unref(batch->constants);
    g_array_unref(batch->words);
    g_clear_pointer(&batch->thread_order, g_array_unref);
    g_string_free(batch->text, true);
    g_array_unref(batch->properties);
    g_ptr_array_unref(batch->damage);
    g_free(batch->chunk.jvm.version);
    g_free(batch->chunk.jvm.name);
    g_free(batch->chunk.producer);
    g_free(batch);
}

void batch_set_layouts(struct batch *batch, GPtrArray *layouts)
{
    g_ptr_array_unref(batch->layouts);
    batch->layouts = g_ptr_array_ref(layouts);
    batch->blocks = g_new0(struct event_block, layouts->len);
    for (unsigned i = 0; i < layouts->len; i++)
        batch->blocks[i].layout = i;
}

uint32_t batch_end_record(struct batch *batch, uint32_t layout, size_t start, uint32_t count)
{
    struct constant constant = {.layout = layout, .length = count, .offset = start};
    g_array_append_val(batch->constants, constant);
    return batch->constants->len - 1;
}

uint32_t batch_end_text(struct batch *batch, size_t start)
{
    return batch_end_record(batch, CONSTANT_TEXT, start, (uint32_t)(batch->text->len - start));
}

uint32_t batch_add_text(struct batch *batch, const char *text)
{
    size_t start = batch->text->len;
    g_string_append(batch->text, text);
    return batch_end_text(batch, start);
}

size_t batch_begin_record(struct batch *batch, uint32_t count)
{
    unsigned start = batch->words->len;
    g_array_set_size(batch->words, start + count);
    return start;
}

char *batch_copy_text(const struct batch *batch, uint64_t id)
{
    const struct constant *constant = &g_array_index(batch->constants, struct constant, id);
    if (!id || constant->layout != CONSTANT_TEXT)
        return NULL;
    const char *text = batch->text->str + constant->offset;
    size_t length = MIN(constant->length, NAME_BYTES);
    while (length > 0 && length < constant->length && (text[length] & 0xc0) == 0x80)
        length--;
    return g_strndup(text, length);
}

void batch_add_property(struct batch *batch, const char *key, const char *value)
{
    struct property property = {.key = g_strdup(key), .value = g_strdup(value)};
    g_array_append_val(batch->properties, property);
}

static void flush_block(struct batch *batch, struct event_block *block)
{
    if (block->rows > 0)
        batch->sink->events(batch->sink, batch, block);
    block->rows = 0;
}

void batch_reserve(struct batch *batch, struct event_block *block, uint32_t rows)
{
    const struct layout *layout = batch->layouts->pdata[block->layout];
    struct event_block old = *block;
    block->capacity = MIN(rows, BLOCK_ROWS) + COLUMN_STAGGER;
    block->cells = g_new0(uint64_t, (size_t)block->capacity * layout->column_count);
    batch->cell_count += ((size_t)block->capacity - old.capacity) * layout->column_count;
    for (unsigned column = 0; old.rows > 0 && column < layout->column_count; column++)
        memcpy(event_block_column(block, column), event_block_column(&old, column),
               old.rows * sizeof(uint64_t));
    g_free(old.cells);
}

void batch_make_room(struct batch *batch, struct event_block *block, uint32_t wanted)
{
    const struct layout *layout = batch->layouts->pdata[block->layout];
    uint32_t most = MIN(BLOCK_ROWS, BLOCK_CELLS / layout->column_count + 1);
    bool is_common = block->total * COMMON_SHARE > batch->event_count;
    bool may_grow = is_common || block->rows < TINY_ROWS || batch->cell_count < BATCH_CELLS;
    uint32_t rows = MAX(block->rows * (is_common ? GROWTH : RARE_GROWTH), block->rows + wanted);
    if (block->rows >= most || !may_grow)
        flush_block(batch, block);
    else
        batch_reserve(batch, block, MIN(rows, most));
}

void batch_flush(struct batch *batch)
{
    for (unsigned i = 0; i < batch->layouts->len; i++) {
        flush_block(batch, &batch->blocks[i]);
        g_clear_pointer(&batch->blocks[i].cells, g_free);
        batch->blocks[i].capacity = 0;
    }
    batch->cell_count = 0;
}
