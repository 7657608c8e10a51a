#include "index/objects/heap.h"

#include "index/store/blobs.h"
#include "parser/id_table.h"

#include <stdlib.h>

#define NAME_MASK ((1U << NAME_BITS) - 1)

enum {
    /* A long run's objects need the room that a cache of all its blocks would take. */
    MOST_CACHED_BLOCKS = 32,
    OBJECTS_PER_BUCKET = 2 /* on average, and up to twice that */
};

static bool declares_objects(const struct block_ref *ref)
{
    enum event_role role = ref->type->meaning->role;
    return role == ROLE_ALLOCATION || role == ROLE_BOOT_OBJECT;
}

GPtrArray *heap_runs(const struct snapshot *snapshot)
{
    GPtrArray *runs = g_ptr_array_new();
    const struct chunk *latest = NULL;
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        struct block_ref *ref = &snapshot->blocks[i];
        if (declares_objects(ref) && ref->chunk != latest) {
            latest = ref->chunk;
            g_ptr_array_add(runs, ref);
        }
    }
    return runs;
}

/* The run's block of that number, or NULL after the last. */
static const struct block_ref *run_block(const struct heap *heap, unsigned number)
{
    const struct block_ref *ref = heap->first_block + number;
    bool exists = ref < heap->snapshot->blocks + heap->snapshot->block_count;
    return exists && ref->chunk == heap->first_block->chunk ? ref : NULL;
}

static void read_column(const struct block_ref *ref, unsigned column, uint64_t **out)
{
    g_auto(ColumnView) view = column_open(ref, ref->block, column);
    if (!*out)
        *out = g_new(uint64_t, BLOCK_ROWS);
    unpack_range(&view.values, 0, ref->block->rows, *out);
    for (uint32_t row = 0; view.dictionary_size && row < ref->block->rows; row++)
        (*out)[row] = column_entry(&view, (*out)[row]);
}

bool heap_reader_next(struct heap_reader *reader)
{
    const struct block_ref *ref;
    while ((ref = run_block(reader->heap, reader->next_block++)) &&
           !progress_is_cancelled(reader->progress)) {
        if (ref->type->meaning->role != reader->role)
            continue;
        if (++reader->blocks_read % MOST_CACHED_BLOCKS == 0)
            blobs_forget(ref->trace->trace->store);
        read_column(ref, COLUMN_TS, &reader->ts);
        for (unsigned i = 0; reader->fields[i]; i++)
            read_column(ref, layout_field(ref->layout, reader->fields[i])->column,
                        &reader->values[i]);
        reader->ref = ref;
        reader->rows = ref->block->rows;
        return true;
    }
    return false;
}

void heap_reader_clear(struct heap_reader *reader)
{
    g_free(reader->ts);
    for (unsigned i = 0; i < MOST_HEAP_FIELDS; i++)
        g_free(reader->values[i]);
}

struct loader {
    struct heap *heap;
    struct scan *scan;
    struct progress *progress;
    struct id_table name_by_constant;
};

static uint32_t name_of(struct loader *loader, uint64_t constant)
{
    uint32_t name = id_table_get(&loader->name_by_constant, constant, 0);
    if (name || !constant)
        return name;
    struct text text = constants_text(loader->scan->constants, constant);
    name = loader->heap->names->len;
    g_ptr_array_add(loader->heap->names, g_strndup(text.bytes, text.length));
    id_table_set(&loader->name_by_constant, constant, 0, name);
    return name;
}

/* Adds an object for each row, from its id and size, and returns the first. */
static struct object *add_objects(struct loader *loader, const struct heap_reader *reader)
{
    struct heap *heap = loader->heap;
    struct object *objects = heap->objects + heap->count;
    for (uint32_t row = 0; row < reader->rows; row++)
        objects[row] = (struct object){.born = (int64_t)reader->values[0][row] * heap->word_bytes,
                                       .died = NEVER,
                                       .size = (uint32_t)reader->values[1][row]};
    heap->count += reader->rows;
    if (scan_may_match(loader->scan, reader->ref) && scan_block(loader->scan, reader->ref))
        for (uint32_t i = 0; i < loader->scan->rows.count; i++)
            objects[rows_at(&loader->scan->rows, i)].matches = true;
    return objects;
}

static int compare_births(const void *left, const void *right)
{
    const struct object *one = left;
    const struct object *other = right;
    return (one->born > other->born) - (one->born < other->born);
}

static void load_boot_objects(struct loader *loader)
{
    struct heap *heap = loader->heap;
    g_auto(HeapReader) reader = {
        heap, ROLE_BOOT_OBJECT, {"id", "size"}, .progress = loader->progress};
    while (heap_reader_next(&reader))
        add_objects(loader, &reader);
    heap->boot_count = heap->count;
    qsort(heap->objects, heap->count, sizeof *heap->objects, compare_births);
    for (uint32_t i = 0; i < heap->count; i++) {
        heap->objects[i].is_boot = true;
        heap->boot_bytes += heap->objects[i].size;
    }
}

static void load_allocations(struct loader *loader)
{
    struct heap *heap = loader->heap;
    g_auto(HeapReader) reader = {heap,
                                 ROLE_ALLOCATION,
                                 {"id", "size", "objectType", "site", "exact", "immortal"},
                                 .progress = loader->progress};
    int64_t expected = NEVER;
    while (heap_reader_next(&reader)) {
        struct object *object = add_objects(loader, &reader);
        for (uint32_t row = 0; row < reader.rows; row++, object++) {
            object->type = name_of(loader, reader.values[2][row]) & NAME_MASK;
            object->site = name_of(loader, reader.values[3][row]) & NAME_MASK;
            object->is_exact = reader.values[4][row];
            object->is_immortal = reader.values[5][row];
            if (object->is_exact)
                g_array_append_val(heap->exact_points, object->born);
            heap->allocated_bytes += object->size;
            heap->gaps += expected != NEVER && object->born != expected;
            expected = object->born + (object->size & -heap->word_bytes);
        }
    }
}

static uint64_t bucket_of(const struct heap *heap, int64_t born)
{
    return ((uint64_t)born - (uint64_t)heap->objects[0].born) >> heap->bucket_shift;
}

/* Every store names two objects, and a search of them all would miss the cache at each step. */
static void fill_buckets(struct heap *heap)
{
    if (heap->count == 0)
        return;
    int64_t last = heap->objects[heap->count - 1].born;
    while (bucket_of(heap, last) > heap->count / OBJECTS_PER_BUCKET + 1)
        heap->bucket_shift++;
    heap->bucket_count = (uint32_t)bucket_of(heap, last) + 1;
    heap->buckets = g_new(uint32_t, heap->bucket_count + 1);
    uint32_t index = 0;
    for (uint32_t bucket = 0; bucket <= heap->bucket_count; bucket++) {
        while (index < heap->count && bucket_of(heap, heap->objects[index].born) < bucket)
            index++;
        heap->buckets[bucket] = index;
    }
}

/* A run of deaths is the only sign of a collection. That at exit has no allocation after it. */
static void load_deaths(struct heap *heap, struct progress *progress)
{
    g_auto(HeapReader) reader = {heap, ROLE_DEATH, {"id", "stamp"}, .progress = progress};
    int64_t latest = NEVER;
    heap->unknown_fates = heap->count;
    while (heap_reader_next(&reader)) {
        for (uint32_t row = 0; row < reader.rows; row++) {
            int64_t ts = (int64_t)reader.ts[row];
            heap->collections += ts != latest && ts < heap->end;
            if (ts != latest)
                g_array_append_val(heap->death_times, ts);
            latest = ts;
            uint32_t index = heap_find(heap, reader.values[0][row]);
            heap->unknown_deaths += index == NO_OBJECT;
            if (index == NO_OBJECT || heap->objects[index].died != NEVER)
                continue;
            heap->objects[index].died = (int64_t)reader.values[1][row] * heap->word_bytes;
            heap->objects[index].collection = heap->death_times->len - 1;
            heap->unknown_fates--;
        }
    }
}

static struct heap *heap_new(const struct snapshot *snapshot, const struct block_ref *run)
{
    struct heap *heap = g_atomic_rc_box_new0(struct heap);
    unsigned word_column = layout_field(run->layout, "wordSize")->column;
    *heap = (struct heap){.snapshot = snapshot_ref((struct snapshot *)snapshot),
                          .first_block = run,
                          .word_bytes = run->block->columns[word_column].values.least,
                          .start = run->chunk->start_ts,
                          .end = run->chunk->end_ts,
                          .exact_points = g_array_new(false, false, sizeof(int64_t)),
                          .death_times = g_array_new(false, false, sizeof(int64_t)),
                          .names = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(heap->names, NULL);
    g_array_append_val(heap->death_times, (int64_t){NEVER});
    while (heap->first_block > snapshot->blocks && heap->first_block[-1].chunk == run->chunk)
        heap->first_block--;
    size_t count = 0;
    const struct block_ref *ref;
    for (unsigned i = 0; (ref = run_block(heap, i)); i++)
        count += declares_objects(ref) ? ref->block->rows : 0;
    heap->objects = g_new(struct object, count + 1);
    return heap;
}

struct heap *heap_load(const struct snapshot *snapshot, const struct block_ref *run,
                       const struct selection *selection, struct progress *progress)
{
    struct selection at_any_time = *selection;
    at_any_time.from = INT64_MIN;
    at_any_time.to = INT64_MAX;
    g_autoptr(Scan) scan = scan_new(snapshot, &at_any_time);
    struct loader loader = {.heap = heap_new(snapshot, run), .scan = scan, .progress = progress};
    load_boot_objects(&loader);
    load_allocations(&loader);
    fill_buckets(loader.heap);
    load_deaths(loader.heap, progress);
    id_table_clear(&loader.name_by_constant);
    return loader.heap;
}

struct heap *heap_ref(struct heap *heap)
{
    return g_atomic_rc_box_acquire(heap);
}

static void heap_clear(struct heap *heap)
{
    g_free(heap->objects);
    g_free(heap->buckets);
    g_array_unref(heap->exact_points);
    g_array_unref(heap->death_times);
    g_ptr_array_unref(heap->names);
    snapshot_unref(heap->snapshot);
}

void heap_unref(struct heap *heap)
{
    g_atomic_rc_box_release_full(heap, (GDestroyNotify)heap_clear);
}

static uint32_t seek_between(const struct heap *heap, uint32_t low, uint32_t high, int64_t moment)
{
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (heap->objects[middle].born < moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t heap_seek(const struct heap *heap, int64_t moment)
{
    return seek_between(heap, 0, heap->count, moment);
}

uint32_t heap_find(const struct heap *heap, uint64_t id)
{
    int64_t born = (int64_t)(id * (uint64_t)heap->word_bytes);
    if (heap->count == 0 || bucket_of(heap, born) >= heap->bucket_count)
        return NO_OBJECT;
    const uint32_t *bucket = &heap->buckets[bucket_of(heap, born)];
    uint32_t index = seek_between(heap, bucket[0], bucket[1], born);
    return index < heap->count && heap->objects[index].born == born ? index : NO_OBJECT;
}

static int64_t last_exact_point(const struct heap *heap)
{
    const GArray *points = heap->exact_points;
    return points->len > 0 ? g_array_index(points, int64_t, points->len - 1) : 0;
}

int64_t heap_resolution(const struct heap *heap)
{
    const GArray *points = heap->exact_points;
    if (points->len < 2)
        return NEVER;
    return (last_exact_point(heap) - g_array_index(points, int64_t, 0)) / (points->len - 1);
}

int64_t object_lifetime(const struct heap *heap, const struct object *object)
{
    return MAX((object->died == NEVER ? heap->end : object->died) - object->born, 0);
}

bool object_is_survivor(const struct heap *heap, const struct object *object)
{
    return object->died >= last_exact_point(heap);
}
