/* The stacks of a comparison as a differential flame graph, and as collapsed text. */
#pragma once

#include "index/compare/comparison.h"
#include "index/export/sink.h"
#include "index/profile/call_tree.h"

struct node_difference {
    double figures[SIDES];
    /*
     * From -1 to 1: how much of the larger figure is a difference that significant changes account
     * for. So it is 0 wherever the figures differ only by noise.
     */
    double change;
    bool is_blamed; /* a significant change names its method */
};

struct difference_tree {
    struct frame_book *book;
    GArray *nodes;                       /* struct call_node */
    struct node_difference *differences; /* by node */
    enum unit unit;
    enum basis basis;
    enum side side; /* the one whose samples give the nodes and their widths */
};

/* Whether the kind was compared, and either side has samples of it. */
bool comparison_has_stacks(const struct comparison *comparison, enum sample_kind kind);

/*
 * The kind must have been compared. If `side` has no samples, the other is drawn. The tree must not
 * be inverted. NULL if it was cancelled.
 */
struct difference_tree *difference_tree_new(const struct comparison *comparison,
                                            enum sample_kind kind, enum side side,
                                            const struct call_tree_options *options,
                                            struct progress *progress);
void difference_tree_free(struct difference_tree *tree);

/* "12.0/s -> 48.1/s (4.0x)", and whether that is noise. */
char *difference_describe(const struct difference_tree *tree, uint32_t node);

/* `labels` name the sides. */
void difference_write_svg(const struct comparison *comparison, enum sample_kind kind,
                          const char *const labels[SIDES], struct export_sink *sink);

/* Lines of "root;leaf BEFORE AFTER", with BEFORE's weight scaled to AFTER's time and period. */
void difference_write_collapsed(const struct comparison *comparison, enum sample_kind kind,
                                struct export_sink *sink);

typedef struct difference_tree DifferenceTree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DifferenceTree, difference_tree_free)
