/* Paths from old objects to their GC roots. */
#pragma once

#include "index/memory/old_objects.h"
#include "index/model/constants.h"

/* The text of a value, kept in `strings`; NULL if it is empty. */
const char *keep_description(struct constants *constants, struct value value,
                             GStringChunk *strings);

/* struct path_link, from the value of a sample's `object`. */
GArray *path_read(struct constants *constants, struct value object, GStringChunk *strings);

/* From the value of a sample's `root`; NULL if it has none. */
const char *path_root(struct constants *constants, struct value root, GStringChunk *strings);

/* Sets the `holder` of each struct old_object, given the paths of them all. */
void paths_blame(const GPtrArray *objects);
