#include "index/ingest/shelf.h"

enum {
    /* Smaller arrays share a blob, until that has four times this size. */
    OWN_BLOB_BYTES = 7 * 1024
};

void shelf_init(struct shelf *shelf, struct store *store)
{
    *shelf = (struct shelf){
        .store = store, .outline.bytes = g_byte_array_new(), .detail.bytes = g_byte_array_new()};
}

void shelf_clear(struct shelf *shelf)
{
    g_byte_array_unref(shelf->outline.bytes);
    g_byte_array_unref(shelf->detail.bytes);
    g_clear_error(&shelf->error);
}

static void put_blob(struct shelf *shelf, uint32_t id, const uint8_t *bytes, size_t size)
{
    if (!shelf->error)
        store_put_blob(shelf->store, id, bytes, size, &shelf->error);
}

static void flush_bundle(struct shelf *shelf, struct bundle *bundle)
{
    if (bundle->bytes->len > 0)
        put_blob(shelf, bundle->blob, bundle->bytes->data, bundle->bytes->len);
    g_byte_array_set_size(bundle->bytes, 0);
}

static void put_packed(struct shelf *shelf, struct bundle *bundle, struct packed *packed,
                       const uint8_t *bits, size_t count)
{
    size_t size = packed_size(packed, count);
    if (size >= OWN_BLOB_BYTES) {
        packed->blob = store_reserve_blob(shelf->store);
        put_blob(shelf, packed->blob, bits, size);
    } else if (size > 0) {
        if (bundle->bytes->len == 0)
            bundle->blob = store_reserve_blob(shelf->store);
        packed->blob = bundle->blob;
        packed->offset = bundle->bytes->len;
        if (g_byte_array_append(bundle->bytes, bits, (unsigned)size)->len >= 4 * OWN_BLOB_BYTES)
            flush_bundle(shelf, bundle);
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
        bool is_outline = !draft->summary && (block->grain > 0 || i <= COLUMN_THREAD);
        put_packed(shelf, is_outline ? &shelf->outline : &shelf->detail, &column->values,
                   draft->columns[i].bits, block->rows);
        if (!dictionary)
            continue;
        for (uint32_t code = 0; code < column->dictionary_size; code++)
            dictionary[code] = ids[dictionary[code]];
        g_autofree uint8_t *entries =
            packed_write(&column->dictionary, dictionary, column->dictionary_size);
        put_packed(shelf, i == COLUMN_THREAD ? &shelf->outline : &shelf->detail,
                   &column->dictionary, entries, column->dictionary_size);
    }
    if (draft->summary)
        block->summary = shelf_put(shelf, draft->summary, ids);
    share_threads(block);
    return block;
}

bool shelf_flush(struct shelf *shelf, GError **error)
{
    flush_bundle(shelf, &shelf->outline);
    flush_bundle(shelf, &shelf->detail);
    if (shelf->error && error && !*error)
        *error = g_error_copy(shelf->error);
    return !shelf->error;
}
