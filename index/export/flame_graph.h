/* A call tree as one SVG file that needs nothing else: a picture, with zoom and search by script.
 */
#pragma once

#include "index/export/sink.h"
#include "index/profile/call_tree.h"

/* For call_tree_options.least_share: finer than this is not worth building. */
#define FLAME_GRAPH_LEAST_SHARE 2e-5

/* Its texts may be any bytes. */
struct flame_look {
    const char *name;
    GString *details; /* the tooltip's line below the name; it starts empty */
    uint32_t colour;  /* 0xRRGGBB, light enough for black text */
};

struct flame_key {
    const char *meaning;
    uint32_t colour;
};

/* The first member of whatever `describe` needs. */
struct flame_graph {
    const char *title, *subtitle;
    const struct flame_key *legend; /* ends with a NULL meaning */
    const GArray *nodes; /* struct call_node; only their links, depths and totals are read */
    void (*describe)(const struct flame_graph *graph, uint32_t node, struct flame_look *look);
};

/* The root is at the top. Of a huge tree it leaves out the narrowest boxes, and says so. */
void flame_graph_write(const struct flame_graph *graph, struct export_sink *sink);
