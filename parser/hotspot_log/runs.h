/* Sorts the lines of one file, in order, into the runs that wrote them, and makes batches. */
#pragma once

#include "parser/hotspot_log/splitter.h"

struct runs;

/* Borrows `file`. */
struct runs *runs_new(const struct text_file *file);
void runs_free(struct runs *runs);

/*
 * Takes the piece's lines from `*next` on, until a batch is ready or none is left. What the batches
 * hold does not depend on where the file was cut.
 */
void runs_add_lines(struct runs *runs, struct piece_lines *piece, size_t *next);

/*
 * Where a growing file ends for now: readies the entries that no later line is expected to add to,
 * or all of them if it has gone quiet.
 */
void runs_catch_up(struct runs *runs, bool is_quiet);

/* At the end of the file. Adds a note of its unreadable lines to the batch's damage. */
void runs_end(struct runs *runs, struct batch *batch);

/* Fills the batch and returns true, if one is ready. */
bool runs_write(struct runs *runs, struct batch *batch);
