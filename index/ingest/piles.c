#include "index/ingest/piles.h"

#include "index/ingest/merge.h"
#include "index/store/parcel.h"

enum {
    LARGE_BLOCK_ROWS = 4096,
    /* This many piles of one level make one of the next, so an event is stored about five times. */
    PILES_PER_MERGE = 8,
    /* A chunk that so many batches have passed by is taken to be finished. */
    IDLE_BATCHES = 64,
    MERGED_CELLS = 1 << 21
};

/* A parcel of small blocks, all of one chunk. */
struct pile {
    struct parcel *parcel; /* borrowed from the catalog */
    uint32_t chunk;
    unsigned level;
    uint64_t batch; /* the latest that it has events of */
};

/* Small blocks of one layout that follow each other, and so can become one. */
struct streak {
    GPtrArray *blocks;
    unsigned place; /* of the first, in the catalog */
    uint32_t rows;
};

void piles_init(struct piles *piles, struct catalog *catalog, struct shelf *shelf)
{
    *piles = (struct piles){catalog, shelf, .open = g_array_new(false, false, sizeof(struct pile))};
}

void piles_clear(struct piles *piles)
{
    g_array_unref(piles->open);
}

void piles_forget(struct piles *piles)
{
    g_array_set_size(piles->open, 0);
}

static struct pile *pile_at(const struct piles *piles, unsigned place)
{
    return &g_array_index(piles->open, struct pile, place);
}

/* Stores the drafts of one size, and returns their parcel; NULL if there are none. */
static struct parcel *put_parcel(struct piles *piles, const GPtrArray *drafts, const uint32_t *ids,
                                 uint32_t era, bool takes_large)
{
    struct parcel *parcel = parcel_new(piles->shelf->store, era);
    for (unsigned i = 0; i < drafts->len; i++) {
        struct draft *draft = drafts->pdata[i];
        if (draft->block && (draft->block->rows >= LARGE_BLOCK_ROWS) == takes_large)
            g_ptr_array_add(parcel->blocks, shelf_put(piles->shelf, draft, ids));
    }
    shelf_flush(piles->shelf, NULL);
    if (parcel->blocks->len == 0) {
        parcel_unref(parcel);
        return NULL;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&piles->catalog->lock);
    g_ptr_array_add(piles->catalog->parcels, parcel_seal(parcel));
    return parcel;
}

/* `pile` describes the one that the small blocks make. */
static void put_drafts(struct piles *piles, const GPtrArray *drafts, const uint32_t *ids,
                       uint32_t era, struct pile pile)
{
    put_parcel(piles, drafts, ids, era, true);
    pile.parcel = put_parcel(piles, drafts, ids, era, false);
    if (!pile.parcel)
        return;
    pile.chunk = ((const struct block *)pile.parcel->blocks->pdata[0])->chunk;
    g_array_append_val(piles->open, pile);
}

void piles_put(struct piles *piles, const GPtrArray *drafts, const uint32_t *ids, uint32_t era)
{
    put_drafts(piles, drafts, ids, era, (struct pile){.batch = ++piles->batch_count});
}

static void streak_free(struct streak *streak)
{
    g_ptr_array_unref(streak->blocks);
    g_free(streak);
}

static bool has_room(const struct streak *streak, const struct block *block)
{
    uint32_t rows = streak->rows + block->rows;
    return rows <= BLOCK_ROWS && (uint64_t)rows * block->column_count <= MERGED_CELLS;
}

/* Another block of the layout ends a streak, so that a type's blocks stay in file order. */
static GPtrArray *find_streaks(const struct catalog *catalog, GHashTable *members, uint32_t chunk)
{
    GPtrArray *streaks = g_ptr_array_new_with_free_func((GDestroyNotify)streak_free);
    g_autofree struct streak **latest = g_new0(struct streak *, catalog->layouts->len);
    unsigned place = catalog->blocks->len;
    for (unsigned left = g_hash_table_size(members); left > 0 && place > 0;)
        left -= g_hash_table_contains(members, catalog->blocks->pdata[--place]) ? 1 : 0;
    for (; place < catalog->blocks->len; place++) {
        struct block *block = catalog->blocks->pdata[place];
        struct streak **streak = &latest[block->layout];
        if (!g_hash_table_contains(members, block)) {
            *streak = block->chunk == chunk ? NULL : *streak;
            continue;
        }
        if (!*streak || !has_room(*streak, block)) {
            *streak = g_new(struct streak, 1);
            **streak = (struct streak){g_ptr_array_new(), .place = place};
            g_ptr_array_add(streaks, *streak);
        }
        g_ptr_array_add((*streak)->blocks, block);
        (*streak)->rows += block->rows;
    }
    return streaks;
}

/* Each merged block takes the place of the first of its streak. */
static void replace_blocks(struct catalog *catalog, GHashTable *members, const GPtrArray *streaks,
                           const GPtrArray *merged)
{
    GPtrArray *blocks = catalog->blocks;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < streaks->len; i++)
        blocks->pdata[((const struct streak *)streaks->pdata[i])->place] = merged->pdata[i];
    unsigned kept = ((const struct streak *)streaks->pdata[0])->place;
    for (unsigned i = kept; i < blocks->len; i++)
        if (!g_hash_table_contains(members, blocks->pdata[i]))
            blocks->pdata[kept++] = blocks->pdata[i];
    g_ptr_array_set_size(blocks, (int)kept);
}

static void merge_parcels(struct piles *piles, const GPtrArray *parcels, struct pile result)
{
    struct catalog *catalog = piles->catalog;
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < parcels->len; i++) {
        const GPtrArray *blocks = ((const struct parcel *)parcels->pdata[i])->blocks;
        for (unsigned j = 0; j < blocks->len; j++)
            g_hash_table_add(members, blocks->pdata[j]);
    }
    g_autoptr(GPtrArray) streaks = find_streaks(catalog, members, result.chunk);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    g_auto(Merger) merger;
    merger_init(&merger, piles->shelf->store);
    for (unsigned i = 0; i < streaks->len; i++) {
        const GPtrArray *blocks = ((const struct streak *)streaks->pdata[i])->blocks;
        uint32_t layout = ((const struct block *)blocks->pdata[0])->layout;
        struct draft *draft = merger_join(&merger, catalog->layouts->pdata[layout], blocks);
        g_ptr_array_add(drafts, draft);
        g_ptr_array_add(merged, draft->block);
    }
    put_drafts(piles, drafts, &g_array_index(merger.ids, uint32_t, 0), result.parcel->era, result);
    if (piles->shelf->error)
        return;
    replace_blocks(catalog, members, streaks, merged);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    for (unsigned i = 0; i < parcels->len; i++)
        g_ptr_array_remove_fast(catalog->parcels, parcels->pdata[i]);
}

/* Takes the chunk's piles up to a level out of the open ones, and returns their parcels. */
static GPtrArray *take_piles(struct piles *piles, uint32_t chunk, unsigned level)
{
    GPtrArray *parcels = g_ptr_array_new();
    for (unsigned i = piles->open->len; i-- > 0;) {
        if (pile_at(piles, i)->chunk == chunk && pile_at(piles, i)->level <= level) {
            g_ptr_array_add(parcels, pile_at(piles, i)->parcel);
            g_array_remove_index(piles->open, i);
        }
    }
    return parcels;
}

/* Merges the pile with others of its chunk, if that is due. */
static bool merge_around(struct piles *piles, struct pile pile, bool ends_era)
{
    unsigned peers = 0;
    for (unsigned i = 0; i < piles->open->len; i++) {
        const struct pile *other = pile_at(piles, i);
        peers += other->chunk == pile.chunk && other->level == pile.level;
        pile.batch = other->chunk == pile.chunk ? MAX(pile.batch, other->batch) : pile.batch;
    }
    bool is_last = ends_era || piles->batch_count - pile.batch > IDLE_BATCHES;
    if (!is_last && peers < PILES_PER_MERGE)
        return false;
    g_autoptr(GPtrArray) parcels = take_piles(piles, pile.chunk, is_last ? G_MAXUINT : pile.level);
    unsigned open_count = piles->open->len;
    pile.level++;
    if (parcels->len > 1)
        merge_parcels(piles, parcels, pile);
    if (is_last)
        g_array_set_size(piles->open, open_count);
    return true;
}

void piles_merge(struct piles *piles, bool ends_era)
{
    for (unsigned place = 0; place < piles->open->len && !piles->shelf->error;)
        place = merge_around(piles, *pile_at(piles, place), ends_era) ? 0 : place + 1;
}
