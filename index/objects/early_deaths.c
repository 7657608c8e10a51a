#include "index/objects/early_deaths.h"

#include "index/objects/stores.h"

struct edge {
    uint32_t offset, target;
};

/* The stores into each dead object, in file order: those of object i end at ends[i]. */
struct graph {
    size_t *ends;
    struct edge *edges;
};

/* Moves each source's end on by its stores, and writes them down if there are edges to fill. */
static void place_stores(const struct heap *heap, struct graph *graph, struct progress *progress)
{
    g_auto(HeapReader) reader = store_reader(heap, progress);
    while (heap_reader_next(&reader)) {
        for (uint32_t row = 0; row < reader.rows; row++) {
            uint32_t source = heap_find(heap, reader.values[STORE_SOURCE][row]);
            if (source == NO_OBJECT || heap->objects[source].died == NEVER)
                continue;
            size_t place = graph->ends[source]++;
            if (graph->edges)
                graph->edges[place] =
                    (struct edge){(uint32_t)reader.values[STORE_OFFSET][row],
                                  heap_find(heap, reader.values[STORE_TARGET][row])};
        }
    }
}

static struct graph graph_build(const struct heap *heap, struct progress *progress)
{
    struct graph graph = {.ends = g_new0(size_t, heap->count + 1)};
    place_stores(heap, &graph, progress);
    size_t total = 0;
    for (uint32_t i = 0; i < heap->count; i++) {
        size_t count = graph.ends[i];
        graph.ends[i] = total;
        total += count;
    }
    graph.edges = g_new(struct edge, total + 1);
    place_stores(heap, &graph, progress);
    return graph;
}

static int compare_offsets(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const struct edge *one = left;
    const struct edge *other = right;
    return (one->offset > other->offset) - (one->offset < other->offset);
}

static int compare_deaths(const void *left, const void *right, void *objects)
{
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    int64_t stamp = ((const struct object *)objects)[one].died;
    int64_t other_stamp = ((const struct object *)objects)[other].died;
    if (stamp != other_stamp)
        return stamp > other_stamp ? -1 : 1;
    return (one > other) - (one < other);
}

struct propagation {
    const struct heap *heap;
    struct graph graph;
    bool *is_settled;
    GArray *found;
};

static struct edge *edges_of(const struct graph *graph, uint32_t holder, size_t *count)
{
    size_t start = holder > 0 ? graph->ends[holder - 1] : 0;
    *count = graph->ends[holder] - start;
    return graph->edges + start;
}

static bool died_before(const struct heap *heap, uint32_t object, int64_t stamp)
{
    return object != NO_OBJECT && heap->objects[object].died != NEVER &&
           heap->objects[object].died < stamp;
}

/* Raises to `stamp` all that the holder pointed to in the end, and notes each as found. */
static void push_stamp(struct propagation *work, uint32_t holder, int64_t stamp)
{
    size_t count;
    struct edge *edges = edges_of(&work->graph, holder, &count);
    g_qsort_with_data(edges, (int)count, sizeof *edges, compare_offsets, NULL); /* it is stable */
    for (size_t i = 0; i < count; i++) {
        uint32_t target = edges[i].target;
        bool is_overwritten = i + 1 < count && edges[i + 1].offset == edges[i].offset;
        if (is_overwritten || !died_before(work->heap, target, stamp) || work->is_settled[target])
            continue;
        work->is_settled[target] = true;
        struct early_death early = {target, holder, stamp};
        g_array_append_val(work->found, early);
    }
}

static guint hash_slot(gconstpointer slot)
{
    return (guint)(GPOINTER_TO_SIZE(slot) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* A set of (offset << 32 | holder): the slots left pointing to one with an earlier stamp. */
static GHashTable *find_faulty_slots(const struct heap *heap, struct progress *progress)
{
    GHashTable *slots = g_hash_table_new(hash_slot, NULL);
    g_auto(HeapReader) reader = store_reader(heap, progress);
    while (heap_reader_next(&reader)) {
        for (uint32_t row = 0; row < reader.rows; row++) {
            uint32_t holder = heap_find(heap, reader.values[STORE_SOURCE][row]);
            if (holder == NO_OBJECT)
                continue;
            gpointer slot = GSIZE_TO_POINTER(reader.values[STORE_OFFSET][row] << 32 | holder);
            uint32_t target = heap_find(heap, reader.values[STORE_TARGET][row]);
            if (died_before(heap, target, heap->objects[holder].died))
                g_hash_table_add(slots, slot);
            else
                g_hash_table_remove(slots, slot);
        }
    }
    return slots;
}

/* uint32_t: the holders of those slots, the latest stamp first. */
static GArray *find_suspects(const struct heap *heap, struct progress *progress)
{
    GArray *suspects = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) slots = find_faulty_slots(heap, progress);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, slots);
    for (gpointer slot; g_hash_table_iter_next(&iterator, &slot, NULL);)
        g_array_append_val(suspects, (uint32_t){(uint32_t)GPOINTER_TO_SIZE(slot)});
    g_array_sort_with_data(suspects, compare_deaths, heap->objects);
    return suspects;
}

/* Taking the latest stamps first settles each object once, cycles included. */
GArray *early_deaths_find(const struct heap *heap, struct progress *progress)
{
    GArray *found = g_array_new(false, false, sizeof(struct early_death));
    g_autoptr(GArray) suspects = find_suspects(heap, progress);
    if (suspects->len == 0)
        return found;
    struct propagation work = {heap, graph_build(heap, progress), g_new0(bool, heap->count + 1),
                               found};
    for (unsigned i = 0; i < suspects->len && !progress_is_cancelled(progress); i++) {
        uint32_t holder = g_array_index(suspects, uint32_t, i);
        if (work.is_settled[holder] ||
            (i > 0 && holder == g_array_index(suspects, uint32_t, i - 1)))
            continue;
        unsigned next = work.found->len;
        int64_t stamp = heap->objects[holder].died;
        push_stamp(&work, holder, stamp);
        for (; next < work.found->len; next++)
            push_stamp(&work, g_array_index(work.found, struct early_death, next).object, stamp);
    }
    g_free(work.graph.ends);
    g_free(work.graph.edges);
    g_free(work.is_settled);
    return work.found;
}
