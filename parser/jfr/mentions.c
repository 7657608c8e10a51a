#include "parser/jfr/mentions.h"

enum {
    FIELD_BITS = 16
};

void jfr_mentions_add(struct jfr_mentions *mentions, const struct batch *batch, unsigned field,
                      const uint64_t *threads, const uint64_t *ordinals, uint32_t count)
{
    if (!mentions->first_by_constant)
        mentions->first_by_constant = g_array_new(false, true, sizeof(uint64_t));
    if (mentions->first_by_constant->len < batch->constants->len)
        g_array_set_size(mentions->first_by_constant, batch->constants->len);
    uint64_t *firsts = &g_array_index(mentions->first_by_constant, uint64_t, 0);
    for (uint32_t row = 0; row < count; row++) {
        if (row > 0 && threads[row] == threads[row - 1])
            continue;
        uint64_t place = (ordinals[row] + 1) << FIELD_BITS | field;
        if (firsts[threads[row]] == 0 || place < firsts[threads[row]])
            firsts[threads[row]] = place;
    }
}

static int compare_firsts(gconstpointer left, gconstpointer right, gpointer firsts)
{
    uint64_t one = ((const uint64_t *)firsts)[*(const uint32_t *)left];
    uint64_t other = ((const uint64_t *)firsts)[*(const uint32_t *)right];
    return (one > other) - (one < other);
}

void jfr_mentions_finish(struct jfr_mentions *mentions, struct batch *batch)
{
    g_autoptr(GArray) firsts = g_steal_pointer(&mentions->first_by_constant);
    if (!firsts)
        return;
    batch->thread_order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id < firsts->len; id++)
        if (g_array_index(firsts, uint64_t, id) && batch_is_thread(batch, id))
            g_array_append_val(batch->thread_order, id);
    g_array_sort_with_data(batch->thread_order, compare_firsts, firsts->data);
}
