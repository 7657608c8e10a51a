#include "index/compare/difference.h"

#include "index/compare/balance.h"
#include "index/compare/wording.h"
#include "parser/id_table.h"

#include <math.h>

#define LEAST_CHANGE 0.1 /* below which a node is drawn as unchanged */

static GArray *build_nodes(const struct balance *balance, enum side side,
                           const struct call_tree_options *options, struct progress *progress)
{
    g_autoptr(GArray) paths = g_array_new(false, false, sizeof(struct path));
    struct profile profile = {.book = balance->book,
                              .frame_count = frame_book_size(balance->book),
                              .paths = paths,
                              .weight = balance->total.sides[side].weight};
    for (unsigned i = 0; i < balance->entries->len; i++) {
        const struct entry *entry = balance_entry(balance, i);
        struct path path = {entry->stack, .weight = entry->amount.weight};
        if (entry->side == side)
            g_array_append_val(paths, path);
    }
    return call_tree_build(&profile, options, progress);
}

/* What the entries of significant changes add to a node's difference. */
struct accounted {
    double more, less;
};

static void add_along(struct difference_tree *tree, const struct id_table *children,
                      struct accounted *accounted, const struct balance *balance,
                      const struct entry *entry)
{
    double difference = entry_difference(balance, entry);
    uint32_t node = 0;
    for (uint32_t level = 0;; level++) {
        tree->differences[node].figures[entry->side] += fabs(difference);
        accounted[node].more += entry->verdict == VERDICT_MORE ? difference : 0;
        accounted[node].less += entry->verdict == VERDICT_LESS ? difference : 0;
        if (level == entry->stack.depth ||
            !(node = id_table_get(children, node, entry->stack.sites[level].frame)))
            return;
    }
}

static void measure_nodes(struct difference_tree *tree, const struct balance *balance)
{
    uint32_t count = tree->nodes->len;
    g_auto(IdTable) children = {0};
    for (uint32_t node = 1; node < count; node++) {
        const struct call_node *child = &g_array_index(tree->nodes, struct call_node, node);
        id_table_set(&children, child->parent, child->frame, node);
    }
    tree->differences = g_new0(struct node_difference, count);
    g_autofree struct accounted *accounted = g_new0(struct accounted, count);
    for (unsigned i = 0; i < balance->entries->len; i++)
        add_along(tree, &children, accounted, balance, balance_entry(balance, i));
    for (uint32_t node = 0; node < count; node++) {
        struct node_difference *difference = &tree->differences[node];
        double larger = MAX(difference->figures[BEFORE], difference->figures[AFTER]);
        double sum = MAX(accounted[node].more, 0) + MIN(accounted[node].less, 0);
        /* A caller whose own figure went the other way has not changed as its callee has. */
        double own = difference->figures[AFTER] - difference->figures[BEFORE];
        double change = sum * own > 0 ? copysign(MIN(fabs(sum), fabs(own)), sum) / larger : 0;
        difference->change = fabs(change) >= LEAST_CHANGE ? change : 0;
    }
}

static void mark_blamed(struct difference_tree *tree, const GArray *changes, enum sample_kind kind)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < changes->len; i++) {
        const struct change *change = &g_array_index(changes, struct change, i);
        if (change->measure == kind && change_is_significant(change))
            g_hash_table_add(names, (char *)change->name);
    }
    for (uint32_t node = 1; node < tree->nodes->len; node++) {
        uint32_t frame = g_array_index(tree->nodes, struct call_node, node).frame;
        tree->differences[node].is_blamed =
            g_hash_table_contains(names, frame_book_at(tree->book, frame)->name);
    }
}

bool comparison_has_stacks(const struct comparison *comparison, enum sample_kind kind)
{
    return comparison->stacks[kind] && comparison->stacks[kind]->entries->len > 0;
}

struct difference_tree *difference_tree_new(const struct comparison *comparison,
                                            enum sample_kind kind, enum side side,
                                            const struct call_tree_options *options,
                                            struct progress *progress)
{
    const struct balance *balance = comparison->stacks[kind];
    if (balance->total.sides[side].weight <= 0)
        side = other_side(side);
    GArray *nodes = build_nodes(balance, side, options, progress);
    if (!nodes)
        return NULL;
    struct difference_tree *tree = g_new(struct difference_tree, 1);
    *tree = (struct difference_tree){frame_book_ref(balance->book), nodes,          NULL,
                                     sample_kinds[kind].unit,       balance->basis, side};
    measure_nodes(tree, balance);
    mark_blamed(tree, comparison->changes, kind);
    return tree;
}

void difference_tree_free(struct difference_tree *tree)
{
    frame_book_unref(tree->book);
    g_array_unref(tree->nodes);
    g_free(tree->differences);
    g_free(tree);
}

char *difference_describe(const struct difference_tree *tree, uint32_t node)
{
    const struct node_difference *difference = &tree->differences[node];
    struct spelling growth = spell_growth(difference->figures);
    return g_strdup_printf("%s -> %s (%s%s%s)",
                           spell_figure(difference->figures[BEFORE], tree->unit, tree->basis).text,
                           spell_figure(difference->figures[AFTER], tree->unit, tree->basis).text,
                           growth.text, *growth.text && difference->change == 0 ? ", " : "",
                           difference->change == 0 ? "not significant" : "");
}
