#include "index/ingest/merge.h"

#include "index/store/blobs.h"

void merger_init(struct merger *merger, struct store *store)
{
    *merger = (struct merger){
        .store = store, .packer = packer_new(), .ids = g_array_new(false, true, sizeof(uint32_t))};
    g_array_set_size(merger->ids, 1);
}

void merger_clear(struct merger *merger)
{
    packer_free(merger->packer);
    id_table_clear(&merger->place_by_id);
    g_array_unref(merger->ids);
}

static void load(struct store *store, const struct packed *packed, size_t count, uint64_t *out)
{
    g_autoptr(GBytes) blob = packed->blob ? blobs_get(store, packed->blob) : NULL;
    const uint8_t *bytes = blob ? g_bytes_get_data(blob, NULL) : NULL;
    struct unpacker unpacker = unpacker_over(packed, bytes ? bytes + packed->offset : NULL);
    unpack_range(&unpacker, 0, count, out);
}

static uint32_t place_of(struct merger *merger, uint32_t id)
{
    uint32_t place = id_table_get(&merger->place_by_id, id, 0);
    if (id && !place) {
        place = g_array_append_val(merger->ids, id)->len - 1;
        id_table_set(&merger->place_by_id, id, 0, place);
    }
    return place;
}

static void load_column(struct merger *merger, const struct column *column, uint32_t rows,
                        uint64_t *out)
{
    load(merger->store, &column->values, rows, out);
    if (column->dictionary_size == 0)
        return;
    g_autofree uint64_t *dictionary = g_new(uint64_t, column->dictionary_size);
    load(merger->store, &column->dictionary, column->dictionary_size, dictionary);
    for (uint32_t code = 0; code < column->dictionary_size; code++)
        dictionary[code] = place_of(merger, (uint32_t)dictionary[code]);
    for (uint32_t row = 0; row < rows; row++)
        out[row] = dictionary[out[row]];
}

struct draft *merger_join(struct merger *merger, const struct layout *layout,
                          const GPtrArray *blocks)
{
    const struct block *first = blocks->pdata[0];
    struct event_block events = {.layout = first->layout};
    for (unsigned i = 0; i < blocks->len; i++)
        events.capacity += ((const struct block *)blocks->pdata[i])->rows;
    g_autofree uint64_t *cells = events.cells =
        g_new(uint64_t, (size_t)events.capacity * first->column_count);
    for (unsigned i = 0; i < blocks->len; i++) {
        const struct block *block = blocks->pdata[i];
        for (unsigned column = 0; column < block->column_count; column++)
            load_column(merger, &block->columns[column], block->rows,
                        cells + (size_t)column * events.capacity + events.rows);
        uint64_t *ordinals = event_block_column(&events, COLUMN_ORDINAL) + events.rows;
        for (uint32_t row = 0; row < block->rows; row++)
            ordinals[row] += block->first_event - first->first_event;
        events.rows += block->rows;
    }
    struct draft *draft = packer_pack(merger->packer, layout, merger->ids->len, &events);
    draft->block->chunk = first->chunk;
    draft->block->first_event = first->first_event;
    return draft;
}
