/* Browses the stacks of all threads, with identical ones gathered, over the current view. */
#pragma once

#include "viewer/screen/overlays/covers.h"

/* As they were last seen at the cursor. */
void stacks_open(struct app *app);

/* As the recorded dumps have them, starting with the nearest to the cursor. */
void thread_dumps_open(struct app *app);

extern const struct cover stacks_cover;
