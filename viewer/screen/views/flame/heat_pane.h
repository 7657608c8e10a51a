/* When samples were taken, as a map or as one line. */
#pragma once

#include "viewer/screen/views/flame/state.h"

/* Goes to the Heat pane. `method` is NULL for all samples. */
void heat_show(struct flame *flame, const char *method);

/* A line of bars over the selected range, for the method or for all samples. */
void heat_request_strip(struct flame *flame, struct app *app, const char *method, int width);
void heat_draw_strip(const struct flame *flame, struct canvas canvas);
