/* Cuts a log into pieces of whole lines, each of which can be read without the others. */
#pragma once

#include "parser/hotspot_log/line.h"
#include "parser/source.h"

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE
};

struct piece {
    enum encoding encoding;
    uint64_t start, end;
    bool is_last;
};

/* The empty piece that the first one follows. It knows the encoding, by the byte-order mark. */
struct piece piece_before_first(struct source *source);
struct piece piece_next(struct source *source, const struct piece *previous);

struct piece_lines {
    struct line *lines; /* those that say something */
    size_t count, capacity;
    uint32_t line_count; /* of all lines */
    struct text_set texts;
};

/* On any thread. False if the file has shrunk; clear `lines` either way. */
bool piece_read(const struct source *source, const struct piece *piece, struct piece_lines *lines);
void piece_lines_clear(struct piece_lines *lines);
