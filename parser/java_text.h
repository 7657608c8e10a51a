/* Java's ways of spelling text, turned into UTF-8. A lone surrogate keeps its three-byte form. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Appends one UTF-16 unit, joining it to a high surrogate that was appended after `start`. */
void java_text_append_unit(GString *out, size_t start, uint16_t unit);

/* Appends standard or modified UTF-8. A sequence that is neither becomes U+FFFD. */
void java_text_append_utf8(GString *out, const uint8_t *bytes, size_t length);

/* The surrogate spelled by the first three of `length` bytes, or 0. */
uint16_t java_text_surrogate(const uint8_t *bytes, size_t length);
