/* Reads a trace into an index: tasks decode side by side, and the calling thread writes. */
#pragma once

#include "index/progress.h"
#include "index/store/writer.h"
#include "parser/input.h"

bool build_index(struct input *input, struct catalog *catalog, struct writer *writer,
                 struct progress *progress, GError **error);
