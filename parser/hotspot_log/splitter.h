/* Reads one piece of a log into lines, without the other pieces. */
#pragma once

#include "parser/hotspot_log/line.h"
#include "parser/text/reader.h"

/* For piece.may_cut: not between the parts of a line that a container runtime has split. */
bool piece_may_cut_log(struct span line, struct span rest);

struct piece_lines {
    struct line *lines; /* those that say something */
    size_t count, capacity;
    uint32_t line_count; /* of all lines */
    struct text_set texts;
};

/* On any thread. */
struct piece_lines piece_lines_read(struct span text);
void piece_lines_clear(struct piece_lines *lines);
