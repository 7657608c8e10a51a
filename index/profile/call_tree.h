/* A profile's paths merged from their roots, or from their leaves: the shape of a flame graph. */
#pragma once

#include "index/profile/profile.h"

struct call_tree_options {
    bool is_inverted; /* from the leaves; a thread's root still comes first */
    /* Frames from the tree's root down. Only paths that start with them are in the tree. */
    const uint32_t *trunk;
    uint32_t trunk_length;
    /*
     * A node with less than this share of the weight of the trunk's end gets no children. Whole
     * trees can have millions of nodes, so ask only for what can be drawn. A tree that is still
     * too large gets a greater share.
     */
    double least_share;
};

struct call_node {
    uint32_t frame; /* 0 in the root */
    uint32_t parent, depth;
    uint32_t first_child, child_count; /* consecutive nodes, in the order of their names */
    enum frame_type type;              /* the one with the most weight */
    bool is_pruned;                    /* it has children that least_share left out */
    double total, self;                /* `self` is the weight of the paths that end here */
};

/* struct call_node. The first is the root, and each comes after its parent. NULL if cancelled. */
GArray *call_tree_build(const struct profile *profile, const struct call_tree_options *options,
                        struct progress *progress);
