#include "index/store/block.h"

enum {
    MOST_COLUMN_VARINTS = 9
};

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

static uint8_t *put_packed(uint8_t *out, const struct packed *packed)
{
    out = varint_write(out, (uint64_t)packed->least);
    out = varint_write(out, (uint64_t)packed->greatest - (uint64_t)packed->least);
    if (packed->greatest == packed->least)
        return out;
    return varint_write(varint_write(out, packed->blob), packed->offset);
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

void block_serialize(const struct block *block, GByteArray *bytes)
{
    const uint64_t head[] = {block->rows,
                             block->column_count,
                             block->layout,
                             block->chunk,
                             block->first_event,
                             (uint64_t)block->last_end,
                             (uint64_t)block->grain,
                             block->summary != NULL};
    unsigned start = bytes->len;
    size_t room =
        (G_N_ELEMENTS(head) + (size_t)block->column_count * MOST_COLUMN_VARINTS) * VARINT_MAX_BYTES;
    uint8_t *out = g_byte_array_set_size(bytes, start + (unsigned)room)->data + start;
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        out = varint_write(out, head[i]);
    for (const struct column *column = block->columns;
         column < block->columns + block->column_count; column++) {
        out = varint_write(put_packed(out, &column->values), column->dictionary_size);
        if (column->dictionary_size > 0)
            out = put_packed(out, &column->dictionary);
    }
    g_byte_array_set_size(bytes, (unsigned)(out - bytes->data));
    if (block->summary)
        block_serialize(block->summary, bytes);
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
    bool has_summary = cursor_varint(cursor);
    for (uint32_t i = 0; i < block->column_count; i++) {
        get_packed(cursor, &block->columns[i].values);
        block->columns[i].dictionary_size = (uint32_t)cursor_varint(cursor);
        if (block->columns[i].dictionary_size > 0)
            get_packed(cursor, &block->columns[i].dictionary);
    }
    if (has_summary)
        block->summary = block_deserialize(cursor);
    return block;
}
