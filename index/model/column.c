#include "index/model/column.h"

#include "index/store/blobs.h"

static struct unpacker load(struct store *store, const struct packed *packed, GBytes **blob)
{
    *blob = packed->blob ? blobs_get(store, packed->blob) : NULL;
    const uint8_t *bytes = *blob ? g_bytes_get_data(*blob, NULL) : NULL;
    return unpacker_over(packed, bytes ? bytes + packed->offset : NULL);
}

struct column_view column_open_dictionary(const struct block_ref *ref, const struct block *block,
                                          unsigned column)
{
    const struct column *stored = &block->columns[column];
    struct column_view view = {.dictionary_size = stored->dictionary_size,
                               .trace_index = ref->trace->index};
    view.dictionary = load(ref->trace->trace->store, &stored->dictionary, &view.blobs[1]);
    return view;
}

struct column_view column_open(const struct block_ref *ref, const struct block *block,
                               unsigned column)
{
    struct column_view view = column_open_dictionary(ref, block, column);
    view.values = load(ref->trace->trace->store, &block->columns[column].values, &view.blobs[0]);
    return view;
}

void column_close(struct column_view *view)
{
    g_clear_pointer(&view->blobs[0], g_bytes_unref);
    g_clear_pointer(&view->blobs[1], g_bytes_unref);
}

uint32_t column_seek(const struct column_view *view, uint32_t rows, int64_t ts)
{
    uint32_t low = 0;
    while (low < rows) {
        uint32_t middle = low + (rows - low) / 2;
        if ((int64_t)unpack(&view->values, middle) < ts)
            low = middle + 1;
        else
            rows = middle;
    }
    return low;
}
