/* Makes any bytes fit to show. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * Appends valid UTF-8 in which nothing acts on the terminal: controls, direction overrides, lone
 * surrogates and stray bytes are spelled out, as in "\n", "\x1b" and "\u202e".
 */
void append_safe_text(GString *out, const char *bytes, size_t length);
char *safe_text(const char *text);
