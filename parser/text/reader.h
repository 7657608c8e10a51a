/* What the text formats share: pieces are read into lines side by side, and then taken in order. */
#pragma once

#include "parser/text/piece.h"

/* The first member of what a format keeps from one piece to the next. It outlives its tasks. */
struct text_file {
    const struct text_ops *ops;
    struct source *source;
    const struct type_mask *mask;
};

/* The first member of what a format makes of one piece. */
struct text_task {
    struct task task;
    struct text_file *file;
    struct piece piece;
    char *bytes;      /* `decode` may free them early */
    struct span text; /* in `bytes`; empty if the file has shrunk */
};

struct text_ops {
    cut_test *may_cut;     /* NULL if any line's end will do */
    unsigned extra_pieces; /* that a task takes, where larger batches share more constants */

    size_t file_size, task_size; /* zeroed and owned by the caller */
    void (*begin_file)(struct text_file *file);
    void (*clear_file)(struct text_file *file);

    /* As in struct task. `decode` must not touch what `finish` changes in the file. */
    void (*decode)(struct text_task *task, struct batch *batch);
    bool (*finish)(struct text_task *task, struct batch *batch);
    void (*clear_task)(struct text_task *task); /* even if it was never decoded */
};

/* A text format's reader_size is that of this. */
struct text_reader {
    struct reader reader;
    struct text_file *file;
    struct piece piece; /* the latest to be cut */
};

/* A text format's `step` and `close`. */
enum step text_reader_step(struct reader *reader, const struct text_ops *ops, struct task **task);
void text_reader_close(struct reader *reader);

/*
 * For batch.print, in `finish`. Different runs can start with the same text of the application's,
 * so `times` must come from the run's own records.
 */
uint64_t text_file_print(const struct text_file *file, uint64_t times);

enum {
    QUOTED_LINE_BYTES = 400 /* of a line that is no record, as much as an event keeps */
};

/* Takes a line without its line feed, which the last may lack. False if there are no more. */
static inline bool span_take_line(struct span *text, struct span *line)
{
    if (span_take_until(text, '\n', line))
        return true;
    *line = *text;
    text->at = text->end;
    return !span_is_empty(*line);
}
