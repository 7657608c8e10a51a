/* The samples of both sides, gathered under names that they share: stacks, or single labels. */
#pragma once

#include "index/compare/comparison.h"
#include "index/profile/frames.h"
#include "parser/id_table.h"

struct entry {
    struct named_stack stack; /* in the balance's book, without lines */
    enum side side;
    enum verdict verdict; /* of the change that accounts for it, or VERDICT_NOISE */
    struct amount amount;
};

struct balance {
    struct frame_book *book;
    GArray *entries;               /* struct entry; several may have the same stack */
    GPtrArray *sites;              /* what their stacks point into */
    struct id_table entry_by_hash; /* of its sites; the place + 1 */
    GHashTable *entry_by_label[SIDES];
    struct pair total;
    /* A weight over its side's exposure is a figure on this basis. */
    double exposures[SIDES];
    enum basis basis;
};

struct balance *balance_new(void);
void balance_free(struct balance *balance);

/* Adds to the entry whose stack is just this label. */
void balance_add_label(struct balance *balance, enum side side, const char *label,
                       const struct amount *amount);

/* Adds `amounts[i]` under `stacks[i]`, which is in `book`, making its names stable. */
void balance_add_stacks(struct balance *balance, enum side side, struct frame_book *book,
                        const struct named_stack *stacks, const struct amount *amounts,
                        size_t count);

/* Call it after the last addition. With NULL for `exposures`, figures are shares. */
void balance_close(struct balance *balance, const double *exposures);

static inline struct entry *balance_entry(const struct balance *balance, unsigned place)
{
    return &g_array_index(balance->entries, struct entry, place);
}

static inline double balance_figure(const struct balance *balance, const struct pair *pair,
                                    enum side side)
{
    return MAX(pair->sides[side].weight, 0) / balance->exposures[side];
}

static inline double balance_difference(const struct balance *balance, const struct pair *pair)
{
    return balance_figure(balance, pair, AFTER) - balance_figure(balance, pair, BEFORE);
}

/* What the entry adds to a difference. */
static inline double entry_difference(const struct balance *balance, const struct entry *entry)
{
    return (entry->side == AFTER ? 1 : -1) * entry->amount.weight / balance->exposures[entry->side];
}

typedef struct balance Balance;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Balance, balance_free)
