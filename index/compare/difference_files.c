#include "index/compare/difference.h"

#include "index/compare/balance.h"
#include "index/compare/wording.h"
#include "index/export/flame_graph.h"
#include "index/text/escape.h"

#include <math.h>

enum {
    GREY = 0xdddddd,
    RED = 0xf4664f,
    BLUE = 0x5c9ff0
};

struct picture {
    struct flame_graph graph;
    const struct difference_tree *tree;
};

static uint32_t colour_of(double change)
{
    uint32_t full = change > 0 ? RED : BLUE, colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double from = GREY >> shift & 0xff, to = full >> shift & 0xff;
        colour |= (uint32_t)lround(from + (to - from) * sqrt(MIN(fabs(change), 1))) << shift;
    }
    return colour;
}

static void describe(const struct flame_graph *graph, uint32_t node, struct flame_look *look)
{
    const struct difference_tree *tree = ((const struct picture *)graph)->tree;
    uint32_t frame = g_array_index(tree->nodes, struct call_node, node).frame;
    g_autofree char *details = difference_describe(tree, node);
    look->name = frame ? frame_book_at(tree->book, frame)->name : "all";
    look->colour = colour_of(tree->differences[node].change);
    g_string_append(look->details, details);
}

void difference_write_svg(const struct comparison *comparison, enum sample_kind kind,
                          const char *const labels[SIDES], struct export_sink *sink)
{
    static const struct flame_key legend[] = {
        {"more", RED}, {"less", BLUE}, {"no significant change", GREY}, {0}};
    struct call_tree_options options = {.least_share = FLAME_GRAPH_LEAST_SHARE};
    g_autoptr(DifferenceTree) tree = difference_tree_new(comparison, kind, AFTER, &options, NULL);
    g_autofree char *title = g_strdup_printf("%s: from %s to %s", sample_kinds[kind].title,
                                             labels[BEFORE], labels[AFTER]);
    g_autofree char *headline = comparison_headline(comparison);
    g_autofree char *subtitle =
        g_strdup_printf("%s Widths are those of %s.", headline, labels[tree->side]);
    struct picture picture = {{title, subtitle, legend, tree->nodes, describe}, tree};
    flame_graph_write(&picture.graph, sink);
}

static int compare_stacks(const struct frame_book *book, const struct named_stack *one,
                          const struct named_stack *other)
{
    for (uint32_t level = 0; level < MIN(one->depth, other->depth); level++) {
        uint32_t left = one->sites[level].frame, right = other->sites[level].frame;
        int order = left == right
                        ? 0
                        : strcmp(frame_book_at(book, left)->name, frame_book_at(book, right)->name);
        if (order != 0)
            return order;
    }
    return (one->depth > other->depth) - (one->depth < other->depth);
}

static int compare_entries(gconstpointer left, gconstpointer right, gpointer book)
{
    return compare_stacks(book, &(*(const struct entry *const *)left)->stack,
                          &(*(const struct entry *const *)right)->stack);
}

/* `words` holds the frames' names as they are written, once they have been needed. */
static void append_stack(GString *out, const struct frame_book *book, GPtrArray *words,
                         const struct named_stack *stack)
{
    for (uint32_t level = 0; level < stack->depth; level++) {
        uint32_t frame = stack->sites[level].frame;
        if (!words->pdata[frame])
            words->pdata[frame] =
                g_strdelimit(safe_text(frame_book_at(book, frame)->name), ";", '|');
        g_string_append(out, words->pdata[frame]);
        g_string_append_c(out, level + 1 < stack->depth ? ';' : ' ');
    }
}

void difference_write_collapsed(const struct comparison *comparison, enum sample_kind kind,
                                struct export_sink *sink)
{
    const struct balance *balance = comparison->stacks[kind];
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(balance->entries->len);
    for (unsigned i = 0; i < balance->entries->len; i++)
        g_ptr_array_add(sorted, balance_entry(balance, i));
    g_ptr_array_sort_with_data(sorted, compare_entries, balance->book);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(words, (int)frame_book_size(balance->book));
    double owed = 0;
    for (unsigned i = 0; i < sorted->len && sink_offer(sink);) {
        const struct entry *first = sorted->pdata[i];
        double weights[SIDES] = {0};
        for (; i < sorted->len && compare_entries(&first, &sorted->pdata[i], balance->book) == 0;
             i++) {
            const struct entry *entry = sorted->pdata[i];
            weights[entry->side] += entry->amount.weight;
        }
        /* What rounding takes from one line goes to the next, so the total stays right. */
        owed += weights[BEFORE] * balance->exposures[AFTER] / balance->exposures[BEFORE];
        double before = fabs(floor(owed + 0.5));
        owed -= before;
        append_stack(sink->text, balance->book, words, &first->stack);
        g_string_append_printf(sink->text, "%.0f %.0f\n", before, weights[AFTER]);
    }
}
