/* Cuts a text file into pieces of whole lines, each of which can be read without the others. */
#pragma once

#include "parser/source.h"
#include "parser/span.h"

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE
};

/* The length up to the first line's end at which the format lets the text be cut, or 0. */
typedef size_t cut_finder(struct span text);

struct piece {
    enum encoding encoding;
    cut_finder *find_cut; /* NULL if any line's end will do */
    uint64_t start, end;
    bool is_last;
};

/* The empty piece that the first one follows. It knows the encoding, by the byte-order mark. */
struct piece piece_before_first(struct source *source, cut_finder *find_cut);
struct piece piece_next(struct source *source, const struct piece *previous);

/*
 * Its text, with slack for a span, and free of UTF-16, colour codes, no-break spaces and lines that
 * end in CR alone. NULL if the file has shrunk. On any thread.
 */
char *piece_load(const struct source *source, const struct piece *piece, size_t *length);

/* Whether it is plainly not text, so that a search for a first record can stop. */
bool piece_is_binary(const struct source *source, const struct piece *piece);
