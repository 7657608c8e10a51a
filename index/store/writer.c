#include "index/store/writer.h"

#include "index/store/interner.h"

#include <xxhash.h>

enum {
    /* Smaller arrays share a blob, until that has four times this size. */
    OWN_BLOB_BYTES = 7 * 1024,
    DAMAGE_MESSAGE_LIMIT = 1000
};

struct writer {
    struct catalog *catalog;
    struct store *store;
    const char *operand;
    struct interner interner;
    struct id_table layout_by_hash; /* to index + 1 */
    struct id_table known_properties;
    uint64_t event_count;
    GByteArray *shared;
    uint32_t shared_blob;
    GError *error; /* the first failed write; later ones are not tried */
};

struct writer *writer_new(struct catalog *catalog, struct store *store, const char *operand)
{
    struct writer *writer = g_new(struct writer, 1);
    *writer = (struct writer){
        .catalog = catalog, .store = store, .operand = operand, .shared = g_byte_array_new()};
    interner_init(&writer->interner, catalog, store);
    return writer;
}

void writer_free(struct writer *writer)
{
    interner_clear(&writer->interner);
    id_table_clear(&writer->layout_by_hash);
    id_table_clear(&writer->known_properties);
    g_byte_array_unref(writer->shared);
    g_free(writer);
}

static void put_blob(struct writer *writer, uint32_t id, const uint8_t *bytes, size_t size)
{
    if (!writer->error)
        store_put_blob(writer->store, id, bytes, size, &writer->error);
}

static void flush_shared(struct writer *writer)
{
    if (writer->shared->len > 0)
        put_blob(writer, writer->shared_blob, writer->shared->data, writer->shared->len);
    g_byte_array_set_size(writer->shared, 0);
}

static void put_packed(struct writer *writer, struct packed *packed, const uint8_t *bits,
                       size_t count)
{
    size_t size = packed_size(packed, count);
    if (size >= OWN_BLOB_BYTES) {
        packed->blob = store_reserve_blob(writer->store);
        put_blob(writer, packed->blob, bits, size);
    } else if (size > 0) {
        if (writer->shared->len == 0)
            writer->shared_blob = store_reserve_blob(writer->store);
        packed->blob = writer->shared_blob;
        packed->offset = writer->shared->len;
        if (g_byte_array_append(writer->shared, bits, (unsigned)size)->len >= 4 * OWN_BLOB_BYTES)
            flush_shared(writer);
    }
}

/* Stores the draft's arrays, and takes its block from it. */
static struct block *put_draft(struct writer *writer, struct draft *draft, const uint32_t *ids)
{
    struct block *block = g_steal_pointer(&draft->block);
    for (uint32_t i = 0; i < block->column_count; i++) {
        struct column *column = &block->columns[i];
        g_autofree uint8_t *bits = draft->columns[i].bits;
        g_autofree uint64_t *dictionary = draft->columns[i].dictionary;
        put_packed(writer, &column->values, bits, block->rows);
        if (!dictionary)
            continue;
        for (uint32_t code = 0; code < column->dictionary_size; code++)
            dictionary[code] = ids[dictionary[code]];
        g_autofree uint8_t *entries =
            packed_write(&column->dictionary, dictionary, column->dictionary_size);
        put_packed(writer, &column->dictionary, entries, column->dictionary_size);
    }
    if (draft->summary)
        block->summary = put_draft(writer, draft->summary, ids);
    return block;
}

static uint32_t *add_layouts(struct writer *writer, const struct batch *batch)
{
    struct catalog *catalog = writer->catalog;
    uint32_t *ids = g_new(uint32_t, batch->layouts->len);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < batch->layouts->len; i++) {
        struct layout *layout = batch->layouts->pdata[i];
        uint32_t number = id_table_get(&writer->layout_by_hash, layout->hash, 0);
        if (!number) {
            catalog_add_layout(catalog, layout);
            number = catalog->layouts->len;
            id_table_set(&writer->layout_by_hash, layout->hash, 0, number);
        }
        ids[i] = number - 1;
    }
    return ids;
}

static unsigned chunk_index(const struct catalog *catalog, const struct batch *batch)
{
    return catalog->chunks->len - 1 - batch->chunks_back;
}

/* A log's reader has told its runs apart already, so each of its chunks is one JVM. */
static uint32_t add_jvm(struct catalog *catalog, const struct batch *batch)
{
    const struct chunk_header *header = &batch->chunk;
    const struct jvm jvm = {.pid = header->jvm.pid,
                            .start_ts = header->jvm.start_ts,
                            .clock_origin = header->jvm.clock_origin,
                            .version = catalog_keep(catalog, header->jvm.version),
                            .name = catalog_keep(catalog, header->jvm.name),
                            .first_ts = header->start_ts,
                            .last_ts = header->end_ts,
                            .is_from_agent = header->is_from_agent,
                            .clock = header->clock,
                            .log = header->jvm.log};
    if (batch->starts_chunk)
        return jvm_is_from_log(&jvm) ? g_array_append_val(catalog->jvms, jvm)->len - 1
                                     : identify_jvm(catalog->jvms, &jvm);
    uint32_t index = g_array_index(catalog->chunks, struct chunk, chunk_index(catalog, batch)).jvm;
    if (!jvm_is_from_log(&jvm))
        return confirm_jvm(catalog->jvms, index, &jvm);
    g_array_index(catalog->jvms, struct jvm, index) = jvm;
    return index;
}

/* Returns the index of the batch's JVM. */
static uint32_t add_chunk(struct catalog *catalog, const struct batch *batch)
{
    const struct chunk_header *header = &batch->chunk;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    uint32_t jvm_index = add_jvm(catalog, batch);
    if (batch->starts_chunk) {
        struct chunk chunk = {.start_ts = header->start_ts,
                              .end_ts = header->end_ts,
                              .zone_offset = header->zone_offset,
                              .clock = header->clock};
        g_array_append_val(catalog->chunks, chunk);
    }
    struct chunk *chunk =
        &g_array_index(catalog->chunks, struct chunk, chunk_index(catalog, batch));
    chunk->jvm = jvm_index;
    chunk->end_ts = MAX(chunk->end_ts, header->end_ts);
    if (!chunk->producer)
        chunk->producer = catalog_keep(catalog, header->producer);
    return chunk->jvm;
}

/* Kept strings are shared, so equal ones have equal pointers. */
static void add_property(struct writer *writer, const struct property *new)
{
    struct catalog *catalog = writer->catalog;
    struct property property = {catalog_keep(catalog, new->key), catalog_keep(catalog, new->value)};
    uint64_t hash = XXH3_64bits(&property, sizeof property);
    if (!id_table_get(&writer->known_properties, hash, 0))
        id_table_set(&writer->known_properties, hash, 0,
                     g_array_append_val(catalog->properties, property)->len);
}

static void add_notes(struct writer *writer, const struct batch *batch)
{
    struct catalog *catalog = writer->catalog;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < batch->properties->len; i++)
        add_property(writer, &g_array_index(batch->properties, struct property, i));
    for (unsigned i = 0; i < batch->damage->len && catalog->damage->len <= DAMAGE_MESSAGE_LIMIT;
         i++) {
        const char *message = batch->damage->pdata[i];
        if (catalog->damage->len == DAMAGE_MESSAGE_LIMIT)
            message = ": more damage is not listed";
        else if (g_str_has_prefix(message, writer->operand))
            message += strlen(writer->operand);
        g_ptr_array_add(catalog->damage, catalog_keep(catalog, message));
    }
}

static void publish(struct writer *writer, const struct batch *batch, const GPtrArray *blocks,
                    const uint32_t *layout_ids)
{
    struct catalog *catalog = writer->catalog;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < blocks->len; i++) {
        struct block *block = blocks->pdata[i];
        block->layout = layout_ids[block->layout];
        block->chunk = chunk_index(catalog, batch);
        block->first_event = writer->event_count;
        for (struct block *summary = block->summary; summary; summary = summary->summary) {
            summary->columns[COLUMN_THREAD].dictionary = block->columns[COLUMN_THREAD].dictionary;
            summary->columns[COLUMN_THREAD].dictionary_size =
                block->columns[COLUMN_THREAD].dictionary_size;
        }
        g_ptr_array_add(catalog->blocks, block);
    }
    for (unsigned i = 0; i < batch->layouts->len; i++)
        g_array_index(catalog->event_counts, uint64_t, layout_ids[i]) += batch->blocks[i].total;
    writer->event_count += batch->event_count;
}

bool writer_add(struct writer *writer, const struct batch *batch, const GPtrArray *drafts,
                GError **error)
{
    add_notes(writer, batch);
    if (batch->layouts->len == 0)
        return true;
    g_autofree uint32_t *layout_ids = add_layouts(writer, batch);
    uint32_t jvm = add_chunk(writer->catalog, batch);
    g_autofree uint32_t *ids = interner_add(&writer->interner, batch, layout_ids, jvm, error);
    if (!ids)
        return false;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    for (unsigned i = 0; i < drafts->len; i++)
        g_ptr_array_add(blocks, put_draft(writer, drafts->pdata[i], ids));
    flush_shared(writer);
    if (writer->error) {
        g_ptr_array_set_free_func(blocks, (GDestroyNotify)block_free);
        g_propagate_error(error, g_steal_pointer(&writer->error));
        return false;
    }
    publish(writer, batch, blocks, layout_ids);
    return true;
}
