#include "index/ingest/keeper.h"

#include "index/ingest/piles.h"

enum {
    /* What is described in memory is bounded too, however few bytes it has. */
    ERA_PIECES = 8192, /* blocks, pages and chunks */
    ERA_FEEDLETS = 65536,
    NAMES_CHUNK_BYTES = 4096
};

/* Past this the ids of constants start again, for which all must be dropped. */
#define MOST_CONSTANTS (UINT32_MAX / 4 * 3)

struct keeper {
    struct catalog *catalog;
    struct interner *interner;
    struct piles piles;
    uint64_t retained_bytes;
    uint32_t oldest_era;
    uint64_t tidied_batches;
};

struct load {
    uint64_t bytes, pieces;
};

static uint32_t current_era(const struct keeper *keeper)
{
    return keeper->interner->roll.era;
}

static void begin_era(struct keeper *keeper, uint32_t era)
{
    struct roll *roll = &keeper->interner->roll;
    struct parcel *parcel = parcel_new(keeper->interner->store, era);
    interner_start_afresh(keeper->interner);
    roll->era = era;
    roll->met = 0;
    roll->names = parcel->names = g_string_chunk_new(NAMES_CHUNK_BYTES);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&keeper->catalog->lock);
    g_ptr_array_add(keeper->catalog->parcels, parcel_seal(parcel));
}

struct keeper *keeper_new(struct interner *interner, struct shelf *shelf, uint64_t retained_bytes)
{
    struct keeper *keeper = g_new(struct keeper, 1);
    *keeper = (struct keeper){interner->catalog, interner, .retained_bytes = retained_bytes};
    piles_init(&keeper->piles, keeper->catalog, shelf);
    g_ptr_array_set_free_func(keeper->catalog->blocks, NULL);
    interner->is_followed = true;
    begin_era(keeper, 0);
    return keeper;
}

void keeper_free(struct keeper *keeper)
{
    piles_clear(&keeper->piles);
    g_free(keeper);
}

void keeper_put(struct keeper *keeper, const GPtrArray *drafts, const uint32_t *ids)
{
    piles_put(&keeper->piles, drafts, ids, current_era(keeper));
}

/* Of the eras from `first` on. */
static struct load measure(const struct keeper *keeper, uint32_t first)
{
    struct load load = {0};
    for (unsigned i = 0; i < keeper->catalog->parcels->len; i++) {
        const struct parcel *parcel = keeper->catalog->parcels->pdata[i];
        load.bytes += parcel->era >= first ? parcel->bytes : 0;
        load.pieces += parcel->era >= first ? MAX(parcel->blocks->len, 1) : 0;
    }
    for (unsigned i = 0; i < keeper->catalog->chunks->len; i++)
        load.pieces += g_array_index(keeper->catalog->chunks, struct chunk, i).era >= first;
    return load;
}

/* Here and below, the catalog is locked. */
static void note_loss(struct catalog *catalog, const struct block *block)
{
    struct chunk *chunk =
        &g_array_index(catalog->chunks, struct chunk, block->chunk - catalog->chunks_dropped);
    const struct layout *layout = catalog->layouts->pdata[block->layout];
    chunk->start_ts = CLAMP(block_last_ts(block), chunk->start_ts, chunk->end_ts);
    chunk->is_clipped = true;
    g_array_index(catalog->event_counts, uint64_t, block->layout) -= block->rows;
    catalog->events_dropped += layout->is_derived ? 0 : block->rows;
}

static void drop_blocks(struct catalog *catalog, const GPtrArray *parcels)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < parcels->len; i++) {
        const GPtrArray *blocks = ((const struct parcel *)parcels->pdata[i])->blocks;
        for (unsigned j = 0; j < blocks->len; j++)
            g_hash_table_add(dropped, blocks->pdata[j]);
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < catalog->blocks->len; i++) {
        if (g_hash_table_contains(dropped, catalog->blocks->pdata[i]))
            note_loss(catalog, catalog->blocks->pdata[i]);
        else
            catalog->blocks->pdata[kept++] = catalog->blocks->pdata[i];
    }
    g_ptr_array_set_size(catalog->blocks, (int)kept);
}

/* Eras take blobs in turn, so their pages are the first. */
static void drop_pages(struct catalog *catalog, const GPtrArray *parcels)
{
    uint32_t last_blob = 0;
    for (unsigned i = 0; i < parcels->len; i++)
        last_blob = MAX(last_blob, ((const struct parcel *)parcels->pdata[i])->last_blob);
    unsigned count = 0;
    while (count < catalog->pages->len &&
           g_array_index(catalog->pages, struct page, count).blob <= last_blob)
        count++;
    g_array_remove_range(catalog->pages, 0, count);
}

/* A log's reader finds its chunks by counting back, so those stay, though they cover no time. */
static void drop_chunks(struct catalog *catalog, uint32_t era)
{
    unsigned count = 0;
    for (unsigned i = 0; i < catalog->chunks->len; i++) {
        struct chunk *chunk = &g_array_index(catalog->chunks, struct chunk, i);
        chunk->is_dropped = chunk->era <= era;
        count += count == i && chunk->is_dropped &&
                 !jvm_is_from_log(&g_array_index(catalog->jvms, struct jvm, chunk->jvm));
    }
    g_array_remove_range(catalog->chunks, 0, count);
    catalog->chunks_dropped += count;
}

static void drop_oldest_era(struct keeper *keeper)
{
    struct catalog *catalog = keeper->catalog;
    uint32_t era = keeper->oldest_era++;
    g_autoptr(GPtrArray) parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_unref);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = catalog->parcels->len; i-- > 0;)
        if (((const struct parcel *)catalog->parcels->pdata[i])->era == era)
            g_ptr_array_add(parcels, g_ptr_array_steal_index_fast(catalog->parcels, i));
    drop_blocks(catalog, parcels);
    drop_pages(catalog, parcels);
    drop_chunks(catalog, era);
    roll_drop(&keeper->interner->roll, era);
}

static bool is_era_full(const struct keeper *keeper)
{
    struct load load = measure(keeper, current_era(keeper));
    return load.bytes >= keeper->retained_bytes / KEPT_ERAS || load.pieces >= ERA_PIECES ||
           keeper->interner->roll.met >= ERA_FEEDLETS;
}

/* The latest era that has anything is kept, however large one batch has made it. */
static bool holds_too_much(const struct keeper *keeper)
{
    uint32_t full_eras = current_era(keeper) - keeper->oldest_era;
    bool has_begun = measure(keeper, current_era(keeper)).bytes > 0;
    return full_eras + has_begun > 1 &&
           (full_eras >= KEPT_ERAS || measure(keeper, 0).bytes > keeper->retained_bytes);
}

static void restart_constants(struct keeper *keeper)
{
    while (keeper->oldest_era < current_era(keeper))
        drop_oldest_era(keeper);
    keeper->interner->count = 0;
    interner_start_afresh(keeper->interner);
}

bool keeper_tidy(struct keeper *keeper, GError **error)
{
    if (keeper->tidied_batches == keeper->piles.batch_count)
        return true;
    keeper->tidied_batches = keeper->piles.batch_count;
    piles_merge(&keeper->piles, false);
    if (is_era_full(keeper)) {
        piles_merge(&keeper->piles, true);
        begin_era(keeper, current_era(keeper) + 1);
        if (keeper->interner->count > MOST_CONSTANTS)
            restart_constants(keeper);
    }
    while (holds_too_much(keeper))
        drop_oldest_era(keeper);
    return shelf_flush(keeper->piles.shelf, error);
}

void keeper_forget_blocks(struct keeper *keeper)
{
    struct catalog *catalog = keeper->catalog;
    piles_forget(&keeper->piles);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    g_ptr_array_set_size(catalog->blocks, 0);
    for (unsigned i = catalog->parcels->len; i-- > 0;)
        if (((const struct parcel *)catalog->parcels->pdata[i])->blocks->len > 0)
            g_ptr_array_remove_index_fast(catalog->parcels, i);
}
