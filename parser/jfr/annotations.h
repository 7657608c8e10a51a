/* What the annotations on a class or field say about it. */
#pragma once

#include "parser/jfr/elements.h"
#include "parser/jfr/metadata.h"

struct jfr_annotations {
    const char *label, *description;    /* in the tree */
    const struct jfr_element *category; /* the annotation that holds the path */
    enum unit unit;
    enum jfr_ticks ticks;
    bool is_unsigned;
};

struct jfr_annotations jfr_read_annotations(const struct jfr_metadata *metadata,
                                            const struct jfr_tree *tree,
                                            const struct jfr_element *element);

/* "Java Virtual Machine / GC", or NULL. */
char *jfr_category_path(const struct jfr_tree *tree, const struct jfr_annotations *annotations);
