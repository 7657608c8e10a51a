/* What has to wait until the traces are wholly indexed. */
#pragma once

#include "viewer/screen/app.h"

/* The part of the trace between two typed times, either of which may be NULL. It can be empty. */
bool read_range(const struct app *app, const char *from, const char *to, struct span *range,
                GError **error);

/* Applies the command line's range and filter, loads the marks, and tells of damage. */
void start_on_whole_trace(struct app *app);

void say_damaged(struct app *app);
