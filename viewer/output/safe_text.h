/* Makes any bytes fit to show on a terminal, and measures them in columns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * Appends valid UTF-8 in which nothing acts on the terminal: controls, direction overrides, lone
 * surrogates and stray bytes are spelled out, as in "\n", "\x1b" and "\u202e".
 */
void append_safe_text(GString *out, const char *bytes, size_t length);
char *safe_text(const char *text);

/* The rest take valid UTF-8 without controls. */
int character_width(gunichar character);
int text_width(const char *text);

/* The number of bytes in the longest start of `text` that fits in `width` columns. */
size_t text_fitting(const char *text, int width);

/* The longest end of `text` that fits in `width` columns. */
const char *text_tail(const char *text, int width);
