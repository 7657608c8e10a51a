#include "index/store/shelf.h"

enum {
    /* Smaller arrays share a blob, until that has four times this size. */
    OWN_BLOB_BYTES = 7 * 1024
};

void shelf_init(struct shelf *shelf, struct store *store)
{
    *shelf = (struct shelf){.store = store, .shared = g_byte_array_new()};
}

void shelf_clear(struct shelf *shelf)
{
    g_byte_array_unref(shelf->shared);
    g_clear_error(&shelf->error);
}

static void put_blob(struct shelf *shelf, uint32_t id, const uint8_t *bytes, size_t size)
{
    if (!shelf->error)
        store_put_blob(shelf->store, id, bytes, size, &shelf->error);
}

static void flush_shared(struct shelf *shelf)
{
    if (shelf->shared->len > 0)
        put_blob(shelf, shelf->shared_blob, shelf->shared->data, shelf->shared->len);
    g_byte_array_set_size(shelf->shared, 0);
}

static void put_packed(struct shelf *shelf, struct packed *packed, const uint8_t *bits,
                       size_t count)
{
    size_t size = packed_size(packed, count);
    if (size >= OWN_BLOB_BYTES) {
        packed->blob = store_reserve_blob(shelf->store);
        put_blob(shelf, packed->blob, bits, size);
    } else if (size > 0) {
        if (shelf->shared->len == 0)
            shelf->shared_blob = store_reserve_blob(shelf->store);
        packed->blob = shelf->shared_blob;
        packed->offset = shelf->shared->len;
        if (g_byte_array_append(shelf->shared, bits, (unsigned)size)->len >= 4 * OWN_BLOB_BYTES)
            flush_shared(shelf);
    }
}

static void share_threads(struct block *block)
{
    const struct column *threads = &block->columns[COLUMN_THREAD];
    for (struct block *summary = block->summary; summary; summary = summary->summary) {
        summary->columns[COLUMN_THREAD].dictionary = threads->dictionary;
        summary->columns[COLUMN_THREAD].dictionary_size = threads->dictionary_size;
    }
}

struct block *shelf_put(struct shelf *shelf, struct draft *draft, const uint32_t *ids)
{
    struct block *block = g_steal_pointer(&draft->block);
    for (uint32_t i = 0; i < block->column_count; i++) {
        struct column *column = &block->columns[i];
        uint64_t *dictionary = draft->columns[i].dictionary;
        put_packed(shelf, &column->values, draft->columns[i].bits, block->rows);
        if (!dictionary)
            continue;
        for (uint32_t code = 0; code < column->dictionary_size; code++)
            dictionary[code] = ids[dictionary[code]];
        g_autofree uint8_t *entries =
            packed_write(&column->dictionary, dictionary, column->dictionary_size);
        put_packed(shelf, &column->dictionary, entries, column->dictionary_size);
    }
    if (draft->summary)
        block->summary = shelf_put(shelf, draft->summary, ids);
    share_threads(block);
    return block;
}

bool shelf_flush(struct shelf *shelf, GError **error)
{
    flush_shared(shelf);
    if (shelf->error && error && !*error)
        *error = g_error_copy(shelf->error);
    return !shelf->error;
}
