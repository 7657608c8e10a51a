/* What a command writes, buffered: to standard output, or to the file of -o. */
#pragma once

#include "index/export/sink.h"
#include "index/text/append.h"
#include "viewer/output/output_file.h"
#include "viewer/output/progress_bar.h"

struct output {
    GString *text; /* append here, then call output_offer() */
    int width;     /* in columns; 0 unless it is a terminal */
    int descriptor;
    struct output_file *file; /* NULL for standard output */
    bool is_file;
    int failure; /* the errno of the write that failed, after which all is discarded */
    struct progress_bar *bar;
};

/* The bar is stopped before anything is written that might reach its terminal. It may be NULL. */
void output_init(struct output *output, struct progress_bar *bar);
void output_clear(struct output *output);

/* Both return false once there is no point in writing more. The first writes if much is held. */
bool output_offer(struct output *output);
bool output_flush(struct output *output);

/* Flushes, and fails if any write did. That the reader has gone, as `head` does, is no failure. */
bool output_finish(struct output *output, GError **error);

/*
 * Sends all that follows to `path`; see names_standard_output(). Fails if that would write
 * over one of `inputs`, which are TRACE operands and end with NULL. Call it before reading them.
 */
bool output_redirect(struct output *output, const char *path, const char *const *inputs,
                     GError **error);

/* Gives the file its name. Call it last, after invocation_finish(); else no file is left. */
bool output_keep(struct output *output, GError **error);

struct output_sink {
    struct export_sink sink;
    struct output *output;
};

struct output_sink output_as_sink(struct output *output);
