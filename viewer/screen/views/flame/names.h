/* Fits the names of frames into little room. */
#pragma once

#include "index/profile/frames.h"

/* Safe text of at most `width` columns, by the rules of java_names.h. Free it with g_free(). */
char *frame_short_name(const struct named_frame *frame, int width);
