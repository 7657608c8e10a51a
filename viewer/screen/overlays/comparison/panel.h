/* The state of the comparison on the screen: a table of changes, or a differential flame graph. */
#pragma once

#include "index/compare/difference.h"
#include "viewer/screen/app.h"
#include "viewer/screen/views/flame/graph.h"
#include "viewer/screen/widgets/list.h"

struct difference_graph {
    struct graph graph;
    const struct difference_tree *tree; /* NULL until the one that was asked for is there */
};

struct panel {
    struct overlay overlay;
    struct slot comparing, building;
    enum contrast contrast;
    bool is_partial;               /* the trace was still being indexed */
    struct comparison *comparison; /* NULL until it is there */
    struct list list;
    int list_height;

    bool shows_graph;
    enum sample_kind kind;
    enum side side;     /* whose widths the graph has */
    GPtrArray *zooms;   /* the trunks that were zoomed into, the latest last */
    const char *sought; /* the method to put the cursor on; may be NULL */
    struct difference_graph drawn;
};

/* What the sides are called. */
extern const char *const panel_labels[SIDES];

/* NULL if there is none. */
const struct change *panel_change(const struct panel *panel);

/* Where the boxes go. */
struct canvas panel_graph_canvas(const struct app *app);

struct graph_look panel_look(const struct graph *graph, uint32_t node);
void panel_draw(struct overlay *overlay, const struct app *app, struct canvas screen);
const struct hint *panel_hints(const struct overlay *overlay);
