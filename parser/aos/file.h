/* Takes the lines of one file in order, and keeps what one line needs of those before it. */
#pragma once

#include "parser/aos/lines.h"

struct aos_file;

struct aos_file *aos_file_new(const char *name);
void aos_file_free(struct aos_file *file);

/* Completes the lines' batch, which ends where a new run starts. Returns the text that is left. */
struct span aos_file_take(struct aos_file *file, struct aos_lines *lines, bool is_last);
