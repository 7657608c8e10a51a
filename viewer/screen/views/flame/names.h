/* Fits the names of frames into little room. */
#pragma once

#include "index/profile/frames.h"

/*
 * Safe text of at most `width` columns. It never has the package, and gives up an outer class, the
 * end of the class, the class and the end of the method, in that order. Free it with g_free().
 */
char *frame_short_name(const struct named_frame *frame, int width);
