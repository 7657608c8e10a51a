/* Reads a stretch of a file into rows, without the other stretches and so on any thread. */
#pragma once

#include "parser/aos/emitter.h"
#include "parser/aos/grammar.h"

/* A line that is not blank, with those that continue it. */
struct aos_line {
    struct span text, message; /* the message follows the stamp */
    uint32_t number;           /* counted from 1 in its stretch */
    bool is_stamped, is_banner;
    int64_t ts; /* of the stamp */
    struct row row;
};

struct aos_lines {
    const struct grammar *grammar;
    struct emitter emitter; /* of the batch that has the rows' constants */
    struct aos_line *lines;
    size_t count, capacity;
    uint32_t line_count; /* of all lines */
    struct span rest;    /* unread: it follows the banner of another run, or too many lines */
};

struct aos_lines aos_lines_read(struct span text, const struct grammar *grammar,
                                struct batch *batch, const struct type_mask *mask);

/* Leaves it zeroed. */
void aos_lines_clear(struct aos_lines *lines);

/* Reads a line as one that has no stamp, whatever it starts with. */
void aos_lines_read_unstamped(struct aos_lines *lines, struct span text, struct row *row);

/* Whether its stamp can only be the adaptive system's. */
bool aos_line_sets_clock(const struct aos_line *line);

/* Whether one of the first `line_count` lines can only be the adaptive system's. */
bool aos_text_has_record(struct span text, size_t line_count);
