/* Reads the lines of one file in order, and keeps what one line needs of those before it. */
#pragma once

#include "parser/batch.h"
#include "parser/span.h"
#include "parser/type_mask.h"

struct aos_file;

/* Borrows `mask`. Counted by reference. */
struct aos_file *aos_file_new(const char *name, const struct type_mask *mask);
struct aos_file *aos_file_ref(struct aos_file *file);
void aos_file_unref(struct aos_file *file);

/* Takes whole lines from `text` into the batch. It leaves some only where a new run starts. */
void aos_file_read(struct aos_file *file, struct span *text, bool is_last, struct batch *batch);

/* Whether one of the first `line_count` lines can only be the adaptive system's. */
bool aos_text_has_record(struct span text, size_t line_count);
