/* Undoes what shells, editors and container tools do to a log on its way here. */
#pragma once

#include <stddef.h>

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE
};

/*
 * Takes the bytes, and returns their text free of UTF-16, colour codes, no-break spaces and lines
 * that end in CR alone. Both have slack for a span.
 */
char *plain_text(char *bytes, size_t *length, enum encoding encoding);
