/* What has to wait until the traces are wholly indexed. */
#pragma once

#include "viewer/screen/app.h"

/* Applies the command line's range and filter, and tells of damage. */
void start_on_whole_trace(struct app *app);
