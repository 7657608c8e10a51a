#include "index/objects/stores.h"

#include "parser/id_table.h"

enum {
    SOURCE,
    OFFSET,
    TARGET
};

static struct heap_reader store_reader(const struct heap *heap, struct progress *progress)
{
    return (struct heap_reader){
        heap, ROLE_STORE, {"source", "offset", "target"}, .progress = progress};
}

static struct old_to_young *find_pair(GArray *pairs, struct id_table *numbers,
                                      struct old_to_young wanted)
{
    uint64_t key = (uint64_t)wanted.source_type << 32 | wanted.target_type;
    uint32_t number = id_table_get(numbers, key, wanted.is_from_boot);
    if (!number) {
        number = g_array_append_val(pairs, wanted)->len;
        id_table_set(numbers, key, wanted.is_from_boot, number);
    }
    return &g_array_index(pairs, struct old_to_young, number - 1);
}

static void count_store(const struct heap *heap, uint64_t source_id, uint64_t target_id,
                        struct store_totals *totals, struct id_table *numbers)
{
    uint32_t source = heap_find(heap, source_id);
    uint32_t target = target_id ? heap_find(heap, target_id) : NO_OBJECT;
    bool is_from_boot = heap_is_boot_id(heap, source_id);
    bool is_unknown = (source == NO_OBJECT && !is_from_boot) ||
                      (target == NO_OBJECT && target_id && !heap_is_boot_id(heap, target_id));
    totals->all++;
    totals->null += target_id == 0;
    totals->unknown += is_unknown;
    if (is_unknown || target == NO_OBJECT || target_id <= source_id || target < heap->boot_count ||
        !(heap->objects[target].matches || (!is_from_boot && heap->objects[source].matches)))
        return;
    struct old_to_young *pair =
        find_pair(totals->pairs, numbers,
                  (struct old_to_young){is_from_boot ? 0 : heap->objects[source].type,
                                        heap->objects[target].type, .is_from_boot = is_from_boot});
    int64_t distance = (int64_t)(target_id - source_id) * heap->word_bytes;
    if (distance > pair->widest) {
        pair->widest = distance;
        pair->source = source == NO_OBJECT ? target : source;
    }
    pair->count++;
    totals->old_to_young++;
}

static int compare_counts(const struct old_to_young *one, const struct old_to_young *other)
{
    return (one->count < other->count) - (one->count > other->count);
}

struct store_totals stores_count(const struct heap *heap, int64_t from, int64_t to,
                                 struct progress *progress)
{
    struct store_totals totals = {.pairs = g_array_new(false, false, sizeof(struct old_to_young))};
    g_auto(IdTable) numbers = {0};
    g_auto(HeapReader) reader = store_reader(heap, progress);
    while (heap_reader_next(&reader))
        for (uint32_t row = 0; row < reader.rows; row++)
            if ((int64_t)reader.ts[row] >= from && (int64_t)reader.ts[row] < to)
                count_store(heap, reader.values[SOURCE][row], reader.values[TARGET][row], &totals,
                            &numbers);
    g_array_sort(totals.pairs, (GCompareFunc)compare_counts);
    return totals;
}

/* The latest store to each slot of the object, and to each slot that ever pointed to it. */
static GArray *replay_around(const struct heap *heap, uint64_t id, int64_t moment,
                             struct progress *progress)
{
    GArray *slots = g_array_new(false, false, sizeof(struct reference));
    g_auto(IdTable) numbers = {0};
    g_auto(HeapReader) reader = store_reader(heap, progress);
    while (heap_reader_next(&reader) && (int64_t)reader.ts[0] <= moment) {
        for (uint32_t row = 0; row < reader.rows && (int64_t)reader.ts[row] <= moment; row++) {
            struct reference store = {reader.values[SOURCE][row], reader.values[OFFSET][row],
                                      reader.values[TARGET][row], (int64_t)reader.ts[row]};
            uint32_t number = id_table_get(&numbers, store.source, (uint32_t)store.offset);
            if (number)
                g_array_index(slots, struct reference, number - 1) = store;
            else if (store.source == id || store.target == id)
                id_table_set(&numbers, store.source, (uint32_t)store.offset,
                             g_array_append_val(slots, store)->len);
        }
    }
    return slots;
}

static bool was_collected(const struct heap *heap, uint64_t id, int64_t moment)
{
    uint32_t index = heap_find(heap, id);
    return index != NO_OBJECT && heap->objects[index].collected != NEVER &&
           heap->objects[index].collected <= moment;
}

GArray *references_at(const struct heap *heap, uint64_t id, int64_t moment,
                      struct progress *progress)
{
    g_autoptr(GArray) slots = replay_around(heap, id, moment, progress);
    GArray *references = g_array_new(false, false, sizeof(struct reference));
    for (int is_inward = 0; is_inward <= 1; is_inward++) {
        for (unsigned i = 0; i < slots->len; i++) {
            struct reference slot = g_array_index(slots, struct reference, i);
            bool belongs = is_inward ? slot.source != id && slot.target == id
                                     : slot.source == id && slot.target != 0;
            if (belongs && !was_collected(heap, slot.source, moment))
                g_array_append_val(references, slot);
        }
    }
    return references;
}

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
            uint32_t source = heap_find(heap, reader.values[SOURCE][row]);
            if (source == NO_OBJECT || heap->objects[source].died == NEVER)
                continue;
            size_t place = graph->ends[source]++;
            if (graph->edges)
                graph->edges[place] = (struct edge){(uint32_t)reader.values[OFFSET][row],
                                                    heap_find(heap, reader.values[TARGET][row])};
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
    int64_t one = ((const struct object *)objects)[*(const uint32_t *)left].died;
    int64_t other = ((const struct object *)objects)[*(const uint32_t *)right].died;
    return (one < other) - (one > other);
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

/* uint32_t: the objects that ever pointed to one with an earlier stamp, the latest stamp first. */
static GArray *find_suspects(const struct heap *heap, const struct graph *graph)
{
    GArray *suspects = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t holder = 0; holder < heap->count; holder++) {
        size_t count;
        const struct edge *edges = edges_of(graph, holder, &count);
        while (count > 0 && !died_before(heap, edges[count - 1].target, heap->objects[holder].died))
            count--;
        if (count > 0)
            g_array_append_val(suspects, holder);
    }
    g_array_sort_with_data(suspects, compare_deaths, heap->objects);
    return suspects;
}

/* Taking the latest stamps first settles each object once, cycles included. */
GArray *early_deaths_find(const struct heap *heap, struct progress *progress)
{
    struct propagation work = {heap, graph_build(heap, progress), g_new0(bool, heap->count + 1),
                               g_array_new(false, false, sizeof(struct early_death))};
    g_autoptr(GArray) suspects = find_suspects(heap, &work.graph);
    for (unsigned i = 0; i < suspects->len && !progress_is_cancelled(progress); i++) {
        uint32_t holder = g_array_index(suspects, uint32_t, i);
        if (work.is_settled[holder])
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
