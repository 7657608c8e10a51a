/* Where the nodes of a flame graph go. */
#pragma once

#include "viewer/screen/views/flame/graph.h"

struct box {
    uint32_t first, last; /* the run of nodes that it stands for; `last` names it */
    unsigned parent;      /* a box; the root's is its own */
    int row, left, width;
    bool is_rest; /* it stands for `first` and the lighter siblings, all too narrow to draw */
};

/* struct box, row by row from the left. There is at least the root's. */
GArray *boxes_lay_out(const struct graph *graph);

static inline const struct box *box_at(const GArray *boxes, unsigned place)
{
    return &g_array_index(boxes, struct box, place);
}

/* The box that stands for the node, or else for its nearest ancestor. */
unsigned box_of_node(const struct graph *graph, const GArray *boxes, uint32_t node);

/* uint32_t nodes, the heaviest first. */
GArray *children_by_weight(const struct graph *graph, uint32_t node);
