/* The tree of named elements that a metadata record holds. */
#pragma once

#include "parser/jfr/wire.h"

/* Elements are stored in document order, each followed by its descendants. */
struct jfr_element {
    const char *name;
    unsigned first_attribute, attribute_count;
    unsigned size; /* itself and its descendants */
};

struct jfr_tree {
    GStringChunk *strings;
    GPtrArray *attributes; /* key, value, key, value... */
    GArray *elements;
    int64_t text_left;
    const char *passed_limit; /* why it was refused, unless it is damaged */
};

/* Reads from the string table on. False if it is damaged; clear the tree either way. */
bool jfr_tree_read(struct jfr_tree *tree, struct jfr_cursor *cursor);
void jfr_tree_clear(struct jfr_tree *tree);

/* The child called `name` that follows `after`, or the first if that is NULL; else NULL. */
const struct jfr_element *jfr_next_child(const struct jfr_element *parent, const char *name,
                                         const struct jfr_element *after);

/* NULL if absent. */
const char *jfr_attribute(const struct jfr_tree *tree, const struct jfr_element *element,
                          const char *key);

/* 0 if absent. */
int64_t jfr_attribute_number(const struct jfr_tree *tree, const struct jfr_element *element,
                             const char *key);

typedef struct jfr_tree JfrTree;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JfrTree, jfr_tree_clear)
