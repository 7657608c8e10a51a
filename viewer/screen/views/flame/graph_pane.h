/* The pane with the flame graph. */
#pragma once

#include "viewer/screen/views/flame/state.h"

/* Takes both lists of names, which may be NULL. */
void graph_pane_go_to(struct flame *flame, char **zoom, char **cursor);

/* Call it before an option changes the tree's shape. The cursor stays with its method. */
void graph_pane_start_over(struct flame *flame);
