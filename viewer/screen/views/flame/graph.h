/*
 * Draws a call tree as boxes, with the root on top and the heaviest child on the left, and moves a
 * cursor among them. If the tree is deeper than the canvas, a run of calls that are all as wide as
 * each other becomes one box, named after its last: "+12 Foo.bar". To zoom, show a tree that was
 * built with a trunk.
 */
#pragma once

#include "index/profile/call_tree.h"
#include "viewer/screen/actions.h"
#include "viewer/screen/canvas.h"

struct graph_look {
    const struct named_frame *frame; /* its name is shortened to fit; NULL reads "all" */
    enum role role;                  /* one of ROLE_FRAME and those after it */
    const char *mark;                /* one column, which says what the colour says; may be NULL */
    char note[16];                   /* follows the name where there is room: "12%" */
    bool is_pinned;                  /* it is never folded into a run */
};

/* The first member of whatever knows the nodes. Starts zeroed but for `look`. */
struct graph {
    struct graph_look (*look)(const struct graph *graph, uint32_t node);
    const GArray *nodes; /* struct call_node */
    uint32_t trunk_length;
    uint32_t cursor; /* a node; it may be set at any time */
    bool shows_every_frame;
    int top, width, height; /* the first row in sight, and the size that it was last given */
};

/* For call_tree_options.least_share. */
double graph_least_share(struct canvas canvas);

/* Borrows the nodes, and puts the cursor where the heaviest path first forks below the trunk. */
void graph_show(struct graph *graph, const GArray *nodes, uint32_t trunk_length,
                struct canvas canvas);

void graph_draw(struct graph *graph, struct canvas canvas);

/*
 * Does the moves. PREVIOUS_ITEM and NEXT_ITEM go among siblings, also those too narrow to draw;
 * LONGEST goes to the box with the most weight of its own. False for any other action.
 */
bool graph_act(struct graph *graph, enum action action);

static inline const struct call_node *graph_node(const struct graph *graph, uint32_t node)
{
    return &g_array_index(graph->nodes, struct call_node, node);
}

/* uint32_t frames from below the root down to the node: the trunk that zooms into it. */
GArray *graph_trunk(const struct graph *graph, uint32_t node);
