#include "index/store/catalog.h"

#include "index/store/parcel.h"

struct catalog *catalog_new(const struct catalog *sibling)
{
    struct catalog *catalog = g_new0(struct catalog, 1);
    g_mutex_init(&catalog->lock);
    catalog->strings = g_string_chunk_new(4096);
    catalog->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    catalog->shared_layouts = sibling ? g_hash_table_ref(sibling->shared_layouts)
                                      : g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                                              (GDestroyNotify)layout_unref);
    catalog->event_counts = g_array_new(false, true, sizeof(uint64_t));
    catalog->tallies = g_array_new(false, false, sizeof(struct chunk_tally));
    catalog->jvms = g_array_new(false, false, sizeof(struct jvm));
    catalog->chunks = g_array_new(false, true, sizeof(struct chunk));
    catalog->feedlets = g_array_new(false, false, sizeof(struct feedlet));
    catalog->pages = g_array_new(false, false, sizeof(struct page));
    catalog->sheets = g_array_new(false, false, sizeof(struct directory_sheet));
    catalog->properties = g_array_new(false, false, sizeof(struct property));
    catalog->damage = g_ptr_array_new();
    catalog->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    catalog->parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_unref);
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    GArray *arrays[] = {catalog->event_counts, catalog->jvms,  catalog->chunks,
                        catalog->feedlets,     catalog->pages, catalog->properties,
                        catalog->tallies,      catalog->sheets};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(catalog->layouts);
    g_hash_table_unref(catalog->shared_layouts);
    g_ptr_array_unref(catalog->damage);
    g_ptr_array_unref(catalog->blocks);
    g_ptr_array_unref(catalog->parcels);
    g_string_chunk_free(catalog->strings);
    g_mutex_clear(&catalog->lock);
    g_free(catalog);
}

char *catalog_keep(struct catalog *catalog, const char *text)
{
    return text ? g_string_chunk_insert_const(catalog->strings, text) : NULL;
}

void catalog_add_layout(struct catalog *catalog, struct layout *layout)
{
    struct layout *shared = g_hash_table_lookup(catalog->shared_layouts, &layout->hash);
    if (!shared)
        g_hash_table_insert(catalog->shared_layouts, &layout->hash, layout_ref(layout));
    g_ptr_array_add(catalog->layouts, layout_ref(shared ? shared : layout));
    g_array_set_size(catalog->event_counts, catalog->layouts->len);
}

void catalog_count(struct catalog *catalog, struct chunk_tally tally)
{
    g_array_index(catalog->event_counts, uint64_t, tally.layout) += tally.count;
    if (tally.count > 0 && g_array_index(catalog->chunks, struct chunk, tally.chunk).print)
        g_array_append_val(catalog->tallies, tally);
}
