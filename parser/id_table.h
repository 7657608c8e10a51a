/*
 * A map from (key, tag) to a non-zero id, for lookups made once per event, where GHashTable's
 * indirect calls and boxed keys cost too much. A zeroed struct is an empty table.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct id_slot {
    uint64_t key;
    uint32_t tag, id;
};

struct id_table {
    struct id_slot *slots;
    size_t capacity, count;
    size_t room; /* the count at which it grows */
    unsigned shift;
    bool is_dense; /* for keys that are seldom asked for again; set by its owner */
};

/* Makes room for `more` keys in one step. */
void id_table_reserve(struct id_table *table, size_t more);
void id_table_clear(struct id_table *table);

/* Forgets the keys and keeps the room. */
void id_table_empty(struct id_table *table);

typedef struct id_table IdTable;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IdTable, id_table_clear)

static inline size_t id_table_place(const struct id_table *table, uint64_t key, uint32_t tag)
{
    return ((key ^ (tag * (UINT64_C(1) << 32))) * UINT64_C(0x9e3779b97f4a7c15)) >> table->shift;
}

/* Hides the wait for memory, where a key is known some time before it is looked up. */
static inline void id_table_prefetch(const struct id_table *table, uint64_t key, uint32_t tag)
{
    if (table->slots)
        __builtin_prefetch(&table->slots[id_table_place(table, key, tag)]);
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline struct id_slot *id_table_probe(const struct id_table *table, uint64_t key,
                                             uint32_t tag)
{
    for (size_t place = id_table_place(table, key, tag);;
         place = (place + 1) & (table->capacity - 1)) {
        struct id_slot *slot = &table->slots[place];
        if ((slot->key == key && slot->tag == tag) || !slot->id)
            return slot;
    }
}

/* Returns 0 for a key that is absent. */
static inline uint32_t id_table_get(const struct id_table *table, uint64_t key, uint32_t tag)
{
    return table->slots ? id_table_probe(table, key, tag)->id : 0;
}

static inline void id_table_set(struct id_table *table, uint64_t key, uint32_t tag, uint32_t id)
{
    if (table->count >= table->room)
        id_table_reserve(table, 1);
    struct id_slot *slot = id_table_probe(table, key, tag);
    table->count += !slot->id;
    *slot = (struct id_slot){.key = key, .tag = tag, .id = id};
}
