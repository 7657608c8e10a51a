#include "index/ingest/writer.h"

#include "index/ingest/keeper.h"
#include "index/store/directory.h"
#include "index/store/identity.h"

#include <xxhash.h>

enum {
    DAMAGE_MESSAGE_LIMIT = 1000
};

struct writer {
    struct catalog *catalog;
    const char *operand;
    struct interner interner;
    struct shelf shelf;
    struct keeper *keeper;       /* NULL unless the trace is followed */
    struct directory *directory; /* NULL unless the index is to be kept */
    const struct type_mask *needed_types;
    GByteArray *is_needed;          /* per layout */
    struct id_table layout_by_hash; /* to index + 1 */
    struct id_table known_properties;
    struct id_table property_by_key; /* the first with that key; to index + 1 */
    uint64_t event_count;
    bool has_news;
};

struct writer *writer_new(struct catalog *catalog, struct store *store, const char *operand)
{
    struct writer *writer = g_new(struct writer, 1);
    *writer =
        (struct writer){.catalog = catalog, .operand = operand, .is_needed = g_byte_array_new()};
    interner_init(&writer->interner, catalog, store);
    shelf_init(&writer->shelf, store);
    return writer;
}

struct keeper *writer_follow(struct writer *writer, uint64_t retained_bytes)
{
    return writer->keeper = keeper_new(&writer->interner, &writer->shelf, retained_bytes);
}

void writer_keep(struct writer *writer, const struct type_mask *needed_types)
{
    writer->directory = directory_new(writer->catalog, writer->shelf.store);
    writer->needed_types = needed_types;
}

bool writer_finish(struct writer *writer, GError **error)
{
    return !writer->directory || directory_finish(writer->directory, error);
}

void writer_free(struct writer *writer)
{
    g_clear_pointer(&writer->directory, directory_free);
    g_byte_array_unref(writer->is_needed);
    g_clear_pointer(&writer->keeper, keeper_free);
    interner_clear(&writer->interner);
    shelf_clear(&writer->shelf);
    id_table_clear(&writer->layout_by_hash);
    id_table_clear(&writer->known_properties);
    id_table_clear(&writer->property_by_key);
    g_free(writer);
}

void writer_set_format(struct writer *writer, const char *format)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->catalog->lock);
    writer->catalog->format = format;
}

bool writer_take_news(struct writer *writer)
{
    bool has_news = writer->has_news;
    writer->has_news = false;
    return has_news;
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
            g_byte_array_set_size(writer->is_needed, number)->data[number - 1] =
                type_mask_needs(writer->needed_types, layout->name);
            id_table_set(&writer->layout_by_hash, layout->hash, 0, number);
        }
        ids[i] = number - 1;
    }
    return ids;
}

/* The chunk that the batch adds to. NULL if it starts one, or its own has been dropped. */
static struct chunk *find_chunk(const struct catalog *catalog, const struct batch *batch)
{
    unsigned back = batch->chunks_back;
    for (unsigned i = batch->starts_chunk ? 0 : catalog->chunks->len; i-- > 0;) {
        struct chunk *chunk = &g_array_index(catalog->chunks, struct chunk, i);
        if (chunk->reader == batch->reader && back-- == 0)
            return chunk;
    }
    return NULL;
}

/* A log's reader has told its runs apart already, so each of its chunks is one JVM. */
static uint32_t add_jvm(struct catalog *catalog, const struct batch *batch,
                        const struct chunk *chunk)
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
    if (!chunk)
        return jvm_is_from_log(&jvm) ? g_array_append_val(catalog->jvms, jvm)->len - 1
                                     : identify_jvm(catalog->jvms, &jvm);
    uint32_t index = chunk->jvm;
    if (!jvm_is_from_log(&jvm))
        return confirm_jvm(catalog->jvms, index, &jvm);
    g_array_index(catalog->jvms, struct jvm, index) = jvm;
    return index;
}

/* Returns the index of the batch's chunk. */
static uint32_t add_chunk(struct writer *writer, const struct batch *batch)
{
    struct catalog *catalog = writer->catalog;
    const struct chunk_header *header = &batch->chunk;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    struct chunk *chunk = find_chunk(catalog, batch);
    uint32_t jvm = add_jvm(catalog, batch, chunk);
    if (!chunk) {
        struct chunk first = {header->start_ts, header->end_ts, .reader = batch->reader,
                              .print = writer->keeper ? 0 : batch->print};
        g_array_append_val(catalog->chunks, first);
        chunk = &g_array_index(catalog->chunks, struct chunk, catalog->chunks->len - 1);
    }
    chunk->jvm = jvm;
    chunk->clock = header->clock;
    chunk->zone_offset = header->zone_offset;
    chunk->start_ts = chunk->is_clipped ? chunk->start_ts : MIN(chunk->start_ts, header->start_ts);
    chunk->end_ts = MAX(chunk->end_ts, header->end_ts);
    chunk->era = writer->interner.roll.era;
    chunk->is_dropped = false;
    if (!chunk->producer)
        chunk->producer = catalog_keep(catalog, header->producer);
    return (uint32_t)(chunk - &g_array_index(catalog->chunks, struct chunk, 0));
}

/* Kept strings are shared, so equal ones have equal pointers. */
static void add_property(struct writer *writer, const struct property *new, bool replaces)
{
    struct catalog *catalog = writer->catalog;
    struct property property = {catalog_keep(catalog, new->key), catalog_keep(catalog, new->value)};
    uint32_t first = id_table_get(&writer->property_by_key, (uintptr_t)property.key, 0);
    if (first && replaces) {
        g_array_index(catalog->properties, struct property, first - 1) = property;
        return;
    }
    if (!first)
        id_table_set(&writer->property_by_key, (uintptr_t)property.key, 0,
                     catalog->properties->len + 1);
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
        add_property(writer, &g_array_index(batch->properties, struct property, i),
                     batch->replaces_properties);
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
                    const uint32_t *layout_ids, uint32_t chunk)
{
    struct catalog *catalog = writer->catalog;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < blocks->len; i++) {
        struct block *block = blocks->pdata[i];
        if (writer->is_needed->data[block->layout])
            g_ptr_array_add(catalog->blocks, block);
        else
            block_free(block);
    }
    for (unsigned i = 0; i < batch->layouts->len; i++)
        catalog_count(catalog, (struct chunk_tally){chunk, layout_ids[i], batch->blocks[i].total});
    writer->event_count += batch->event_count;
}

/* Gives the drafts' blocks their places in the trace, and returns them. */
static GPtrArray *place_blocks(const struct writer *writer, const GPtrArray *drafts,
                               const uint32_t *layout_ids, uint32_t chunk)
{
    GPtrArray *blocks = g_ptr_array_sized_new(drafts->len);
    for (unsigned i = 0; i < drafts->len; i++) {
        struct block *block = ((struct draft *)drafts->pdata[i])->block;
        block->layout = layout_ids[block->layout];
        block->chunk = writer->catalog->chunks_dropped + chunk;
        block->first_event = writer->event_count;
        g_ptr_array_add(blocks, block);
    }
    return blocks;
}

static bool list_blocks(struct writer *writer, const GPtrArray *blocks, GError **error)
{
    for (unsigned i = 0; writer->directory && i < blocks->len; i++)
        if (!directory_add(writer->directory, blocks->pdata[i], error))
            return false;
    return true;
}

bool writer_add(struct writer *writer, const struct batch *batch, const GPtrArray *drafts,
                const uint64_t *digests, GError **error)
{
    add_notes(writer, batch);
    writer->has_news |= batch->layouts->len + batch->damage->len + batch->properties->len > 0;
    if (batch->layouts->len == 0)
        return true;
    g_autofree uint32_t *layout_ids = add_layouts(writer, batch);
    uint32_t chunk = add_chunk(writer, batch);
    uint32_t jvm = g_array_index(writer->catalog->chunks, struct chunk, chunk).jvm;
    const struct arrival arrival = {batch, digests, layout_ids, jvm};
    g_autofree uint32_t *ids = interner_add(&writer->interner, &arrival, error);
    if (!ids)
        return false;
    g_autoptr(GPtrArray) blocks = place_blocks(writer, drafts, layout_ids, chunk);
    if (writer->keeper)
        keeper_put(writer->keeper, drafts, ids);
    for (unsigned i = 0; !writer->keeper && i < drafts->len; i++)
        shelf_put(&writer->shelf, drafts->pdata[i], ids);
    if (!shelf_flush(&writer->shelf, error) || !list_blocks(writer, blocks, error)) {
        g_ptr_array_set_free_func(blocks, writer->keeper ? NULL : (GDestroyNotify)block_free);
        return false;
    }
    publish(writer, batch, blocks, layout_ids, chunk);
    return true;
}
