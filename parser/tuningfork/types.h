/* Turns a feed's type definitions into layouts, and the conventions in their names into timers. */
#pragma once

#include "parser/tuningfork/feed.h"

/* Adds the layouts that every feed starts with. */
void types_begin(struct feed *feed);

/* Reads one definition. The frequency and the type spaces must be known. */
void types_read(struct feed *feed, struct cursor *cursor, struct batch *batch);
