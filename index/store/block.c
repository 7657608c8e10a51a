#include "index/store/block.h"

struct block *block_new(uint32_t rows, uint32_t column_count)
{
    struct block *block = g_malloc0(sizeof *block + column_count * sizeof(struct column));
    block->rows = rows;
    block->column_count = column_count;
    return block;
}

void block_free(struct block *block)
{
    if (block->summary)
        block_free(block->summary);
    g_free(block);
}

static void put_packed(GByteArray *out, const struct packed *packed)
{
    varint_append(out, (uint64_t)packed->least);
    varint_append(out, (uint64_t)packed->greatest - (uint64_t)packed->least);
    if (packed->greatest != packed->least) {
        varint_append(out, packed->blob);
        varint_append(out, packed->offset);
    }
}

static void get_packed(struct cursor *cursor, struct packed *packed)
{
    packed->least = (int64_t)cursor_varint(cursor);
    packed->greatest = (int64_t)((uint64_t)packed->least + cursor_varint(cursor));
    if (packed->greatest != packed->least) {
        packed->blob = (uint32_t)cursor_varint(cursor);
        packed->offset = (uint32_t)cursor_varint(cursor);
    }
}

GBytes *block_serialize(const struct block *block)
{
    GByteArray *out = g_byte_array_new();
    for (; block; block = block->summary) {
        const uint64_t head[] = {
            block->rows,        block->column_count,       block->layout,         block->chunk,
            block->first_event, (uint64_t)block->last_end, (uint64_t)block->grain};
        for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
            varint_append(out, head[i]);
        for (uint32_t i = 0; i < block->column_count; i++) {
            put_packed(out, &block->columns[i].values);
            varint_append(out, block->columns[i].dictionary_size);
            if (block->columns[i].dictionary_size > 0)
                put_packed(out, &block->columns[i].dictionary);
        }
    }
    return g_byte_array_free_to_bytes(out);
}

struct block *block_deserialize(struct cursor *cursor)
{
    uint32_t rows = (uint32_t)cursor_varint(cursor);
    struct block *block = block_new(rows, (uint32_t)cursor_varint(cursor));
    block->layout = (uint32_t)cursor_varint(cursor);
    block->chunk = (uint32_t)cursor_varint(cursor);
    block->first_event = cursor_varint(cursor);
    block->last_end = (int64_t)cursor_varint(cursor);
    block->grain = (int64_t)cursor_varint(cursor);
    for (uint32_t i = 0; i < block->column_count; i++) {
        get_packed(cursor, &block->columns[i].values);
        block->columns[i].dictionary_size = (uint32_t)cursor_varint(cursor);
        if (block->columns[i].dictionary_size > 0)
            get_packed(cursor, &block->columns[i].dictionary);
    }
    if (cursor_left(cursor) > 0)
        block->summary = block_deserialize(cursor);
    return block;
}
