#include "index/store/directory.h"

enum {
    SHEET_BYTES = 7 * 1024
};

/* A sheet has, for each block, a varint of its place in the trace and then its description. */
struct directory {
    struct catalog *catalog;
    struct store *store;
    GPtrArray *sheets; /* GByteArray or NULL, per layout: what is not stored yet */
    uint32_t block_count;
};

static void sheet_free(GByteArray *sheet)
{
    if (sheet)
        g_byte_array_unref(sheet);
}

struct directory *directory_new(struct catalog *catalog, struct store *store)
{
    struct directory *directory = g_new(struct directory, 1);
    *directory = (struct directory){
        catalog, store, .sheets = g_ptr_array_new_with_free_func((GDestroyNotify)sheet_free)};
    return directory;
}

void directory_free(struct directory *directory)
{
    g_ptr_array_unref(directory->sheets);
    g_free(directory);
}

static bool put_sheet(struct directory *directory, uint32_t layout, GError **error)
{
    g_autoptr(GByteArray) bytes = g_steal_pointer(&directory->sheets->pdata[layout]);
    if (!bytes)
        return true;
    struct directory_sheet sheet = {layout, store_reserve_blob(directory->store)};
    g_array_append_val(directory->catalog->sheets, sheet);
    return store_put_blob(directory->store, sheet.blob, bytes->data, bytes->len, error);
}

bool directory_add(struct directory *directory, const struct block *block, GError **error)
{
    GPtrArray *sheets = directory->sheets;
    if (block->layout >= sheets->len)
        g_ptr_array_set_size(sheets, (int)block->layout + 1);
    if (!sheets->pdata[block->layout])
        sheets->pdata[block->layout] = g_byte_array_new();
    GByteArray *bytes = sheets->pdata[block->layout];
    varint_append(bytes, directory->block_count++);
    block_serialize(block, bytes);
    return bytes->len < SHEET_BYTES || put_sheet(directory, block->layout, error);
}

bool directory_finish(struct directory *directory, GError **error)
{
    for (uint32_t layout = 0; layout < directory->sheets->len; layout++)
        if (!put_sheet(directory, layout, error))
            return false;
    return true;
}

static void read_sheet(GBytes *bytes, GPtrArray *by_place)
{
    struct cursor cursor = cursor_over(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    while (cursor_left(&cursor) > 0) {
        unsigned place = (unsigned)cursor_varint(&cursor);
        if (place >= by_place->len)
            g_ptr_array_set_size(by_place, (int)place + 1);
        by_place->pdata[place] = block_deserialize(&cursor);
    }
}

bool directory_load(struct catalog *catalog, struct store *store, const struct type_mask *types)
{
    g_autoptr(GPtrArray) by_place = g_ptr_array_new();
    for (unsigned i = 0; i < catalog->sheets->len; i++) {
        const struct directory_sheet *sheet =
            &g_array_index(catalog->sheets, struct directory_sheet, i);
        const struct layout *layout = catalog->layouts->pdata[sheet->layout];
        g_autoptr(GBytes) bytes =
            type_mask_needs(types, layout->name) ? store_read_blob(store, sheet->blob) : NULL;
        if (bytes)
            read_sheet(bytes, by_place);
    }
    for (unsigned place = 0; place < by_place->len; place++)
        if (by_place->pdata[place])
            g_ptr_array_add(catalog->blocks, by_place->pdata[place]);
    return !store->is_damaged;
}
