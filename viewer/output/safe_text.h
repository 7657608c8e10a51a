/* Measures text in the columns of a terminal. */
#pragma once

#include "index/text/escape.h"

/* These take valid UTF-8 without controls, such as safe_text() gives. */
int character_width(gunichar character);
int text_width(const char *text);

/* The number of bytes in the longest start of `text` that fits in `width` columns. */
size_t text_fitting(const char *text, int width);

/* The longest end of `text` that fits in `width` columns. */
const char *text_tail(const char *text, int width);

/* The bytes of its first line, which ends at a space or the end. A long word passes `width`. */
size_t text_line_length(const char *text, int width);
