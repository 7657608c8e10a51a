#include "viewer/screen/views/flame/boxes.h"

#include <math.h>

enum {
    READABLE_WIDTH = 4, /* towers narrower than this may run off the canvas without harm */
    NEVER = INT_MAX
};

/* A run ends where it has lost a column of its width, or this share of its weight. */
#define MOST_LOSS 0.25

/* What nearly all paths have in common says least, so it is the first to be folded. */
#define COMMON_SHARE 0.95

struct placing {
    const struct graph *graph;
    double column_weight;
    uint32_t least_fold; /* shorter runs are left as they are */
    GArray *boxes;
    GArray *starts; /* double: each box's left edge, as a weight */
};

static int compare_weights(gconstpointer left, gconstpointer right, gpointer graph)
{
    double difference = graph_node(graph, *(const uint32_t *)right)->total -
                        graph_node(graph, *(const uint32_t *)left)->total;
    return (difference > 0) - (difference < 0);
}

GArray *children_by_weight(const struct graph *graph, uint32_t node)
{
    const struct call_node *parent = graph_node(graph, node);
    GArray *children = g_array_sized_new(false, false, sizeof(uint32_t), parent->child_count);
    for (uint32_t child = parent->first_child; children->len < parent->child_count; child++)
        g_array_append_val(children, child);
    g_array_sort_with_data(children, compare_weights, (gpointer)graph);
    return children;
}

/* 0 if no child weighs that much, which is over half of the node. */
static uint32_t child_of_weight(const struct graph *graph, uint32_t node, double least)
{
    const struct call_node *parent = graph_node(graph, node);
    for (uint32_t i = 0; i < parent->child_count; i++)
        if (graph_node(graph, parent->first_child + i)->total >= least)
            return parent->first_child + i;
    return 0;
}

static bool is_application(struct graph_look look)
{
    return look.frame && look.frame->origin == FRAME_OF_APPLICATION;
}

/* Where a run leaves the application's code for good, it ends: that frame is the one to blame. */
static uint32_t end_of_run(const struct placing *placing, uint32_t first)
{
    const struct graph *graph = placing->graph;
    double weight = graph_node(graph, first)->total;
    double least = weight - MIN(placing->column_weight, weight * MOST_LOSS);
    bool is_trunk = graph_node(graph, first)->depth < graph->trunk_length;
    uint32_t last = first;
    uint32_t last_own = 0;
    for (uint32_t node = first; node; node = child_of_weight(graph, node, least)) {
        struct graph_look look = graph->look(graph, node);
        if (is_trunk && graph_node(graph, node)->depth == graph->trunk_length)
            break;
        last = node;
        last_own = is_application(look) && !is_trunk ? node : last_own;
        if (look.is_pinned || graph_node(graph, node)->depth == graph->trunk_length)
            return node;
    }
    return last_own ? last_own : last;
}

static uint32_t fold(const struct placing *placing, uint32_t first)
{
    const struct graph *graph = placing->graph;
    uint32_t depth = graph_node(graph, first)->depth;
    if (graph->shows_every_frame || placing->least_fold == NEVER)
        return first;
    uint32_t last = end_of_run(placing, first);
    bool is_common = graph_node(graph, first)->total >= COMMON_SHARE * graph_node(graph, 0)->total;
    uint32_t least = is_common ? 1 : placing->least_fold;
    return graph_node(graph, last)->depth - depth >= least ? last : first;
}

static void add_box(struct placing *placing, struct box box, double start, double end)
{
    box.left = (int)lround(start / placing->column_weight);
    box.width = (int)lround(end / placing->column_weight) - box.left;
    g_array_append_val(placing->boxes, box);
    g_array_append_val(placing->starts, start);
}

static void add_children(struct placing *placing, unsigned place)
{
    struct box parent = *box_at(placing->boxes, place);
    const struct call_node *node = graph_node(placing->graph, parent.last);
    g_autoptr(GArray) children = children_by_weight(placing->graph, parent.last);
    double start = g_array_index(placing->starts, double, place);
    double end = start + node->total - node->self;
    for (unsigned i = 0; i < children->len; i++) {
        uint32_t child = g_array_index(children, uint32_t, i);
        double weight = graph_node(placing->graph, child)->total;
        struct box box = {child, child, place, parent.row + 1,
                          .is_rest = weight < placing->column_weight};
        if (box.is_rest) {
            add_box(placing, box, start, end);
            return;
        }
        box.last = fold(placing, child);
        add_box(placing, box, start, start + weight);
        start += weight;
    }
}

/* Stops, and returns false, at the first box that is worth reading and lies below `rows`. */
static bool try_layout(struct placing *placing, int rows)
{
    g_array_set_size(placing->boxes, 0);
    g_array_set_size(placing->starts, 0);
    add_box(placing, (struct box){0}, 0, placing->column_weight * placing->graph->width);
    for (unsigned place = 0; place < placing->boxes->len; place++) {
        const struct box *box = box_at(placing->boxes, place);
        if (box->is_rest)
            continue;
        if (box->row >= rows && box->width >= READABLE_WIDTH)
            return false;
        add_children(placing, place);
    }
    return true;
}

GArray *boxes_lay_out(const struct graph *graph)
{
    static const uint32_t least_folds[] = {NEVER, 16, 8, 4, 2};
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(double));
    double total = graph_node(graph, 0)->total;
    struct placing placing = {.graph = graph,
                              .column_weight = isnormal(total) ? total / MAX(graph->width, 1) : 1,
                              .boxes = g_array_new(false, false, sizeof(struct box)),
                              .starts = starts};
    for (size_t i = 0; i < G_N_ELEMENTS(least_folds) && !graph->shows_every_frame; i++) {
        placing.least_fold = least_folds[i];
        if (try_layout(&placing, graph->height))
            return placing.boxes;
    }
    placing.least_fold = 1;
    try_layout(&placing, NEVER);
    return placing.boxes;
}

static bool stands_for(const struct graph *graph, const struct box *box, uint32_t node)
{
    const struct call_node *first = graph_node(graph, box->first);
    if (box->is_rest)
        return graph_node(graph, node)->parent == first->parent &&
               graph_node(graph, node)->total <= first->total && node != 0;
    uint32_t at = box->last;
    while (at != node && at != box->first)
        at = graph_node(graph, at)->parent;
    return at == node;
}

unsigned box_of_node(const struct graph *graph, const GArray *boxes, uint32_t node)
{
    for (; node != 0; node = graph_node(graph, node)->parent)
        for (unsigned place = 1; place < boxes->len; place++)
            if (stands_for(graph, box_at(boxes, place), node))
                return place;
    return 0;
}
