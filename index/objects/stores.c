#include "index/objects/stores.h"

#include "parser/id_table.h"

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
                count_store(heap, reader.values[STORE_SOURCE][row],
                            reader.values[STORE_TARGET][row], &totals, &numbers);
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
            struct reference store = {reader.values[STORE_SOURCE][row],
                                      reader.values[STORE_OFFSET][row],
                                      reader.values[STORE_TARGET][row], (int64_t)reader.ts[row]};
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
    int64_t collected = index == NO_OBJECT ? NEVER : object_collected(heap, &heap->objects[index]);
    return collected != NEVER && collected <= moment;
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
