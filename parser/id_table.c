#include "parser/id_table.h"

enum {
    FIRST_CAPACITY_BITS = 8,
    /* Until it has this many slots a table stays nearly empty: a second probe is mispredicted. */
    SPARSE_SLOTS = 1 << 13
};

void id_table_grow(struct id_table *table)
{
    struct id_table old = *table;
    table->shift = old.slots ? old.shift - 1 : 64 - FIRST_CAPACITY_BITS;
    table->capacity = (size_t)1 << (64 - table->shift);
    table->room = table->capacity / (table->capacity < SPARSE_SLOTS && !table->is_dense ? 16 : 2);
    table->slots = g_new0(struct id_slot, table->capacity);
    for (size_t i = 0; old.slots && i < old.capacity; i++)
        if (old.slots[i].id)
            *id_table_probe(table, old.slots[i].key, old.slots[i].tag) = old.slots[i];
    g_free(old.slots);
}

void id_table_empty(struct id_table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        table->slots[i] = (struct id_slot){0};
    table->count = 0;
}

void id_table_clear(struct id_table *table)
{
    g_free(table->slots);
    *table = (struct id_table){.is_dense = table->is_dense};
}
