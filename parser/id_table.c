#include "parser/id_table.h"

#include "parser/local/linux.h"

enum {
    FIRST_CAPACITY_BITS = 8,
    /* Until it has this many slots a table stays nearly empty: a second probe is mispredicted. */
    SPARSE_SLOTS = 1 << 13
};

static size_t room_of(const struct id_table *table, size_t capacity)
{
    return capacity / (capacity < SPARSE_SLOTS && !table->is_dense ? 16 : 2);
}

void id_table_reserve(struct id_table *table, size_t more)
{
    if (table->count + more <= table->room)
        return;
    struct id_table old = *table;
    unsigned bits = FIRST_CAPACITY_BITS;
    while (room_of(table, (size_t)1 << bits) < table->count + more)
        bits++;
    table->shift = 64 - bits;
    table->capacity = (size_t)1 << bits;
    table->room = room_of(table, table->capacity);
    table->slots = g_new0(struct id_slot, table->capacity);
    prefer_huge_pages(table->slots, table->capacity * sizeof *table->slots);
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
