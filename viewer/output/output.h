/* The standard output of a command, buffered. */
#pragma once

#include "parser/error.h"
#include "viewer/output/append.h"
#include "viewer/output/progress_bar.h"

struct output {
    GString *text; /* append here, then call output_offer() */
    int width;     /* in columns; 0 unless it is a terminal */
    bool is_file;
    int failure; /* the errno of the write that failed, after which all is discarded */
    struct progress_bar *bar;
};

/* The bar is stopped before anything is written that might reach its terminal. */
void output_init(struct output *output, struct progress_bar *bar);
void output_clear(struct output *output);

/* Both return false once there is no point in writing more. The first writes if much is held. */
bool output_offer(struct output *output);
bool output_flush(struct output *output);

/* Flushes, and fails if any write did. That the reader has gone, as `head` does, is no failure. */
bool output_finish(struct output *output, GError **error);
