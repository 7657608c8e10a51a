/* The allocation, store and death lines of MMTk's GCTrace collector. */
#pragma once

#include "parser/format.h"

extern const struct format gctrace_format;

/* Whether it comes from Elephant Tracks, whose lines start with some of the same letters. */
bool is_elephant_tracks(struct source *source);
