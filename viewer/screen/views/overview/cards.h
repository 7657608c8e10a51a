/* The list of findings. The chosen one is shown in full, and so are all if there is room. */
#pragma once

#include "viewer/screen/app.h"
#include "viewer/screen/widgets/list.h"

enum {
    OVERVIEW_LABEL_WIDTH = 11
};

/* The rows that they take with any one of them in full. */
int cards_height(const GPtrArray *findings, const struct app *app, int width);

/* Scrolls `list` so that its row is in sight. */
void cards_draw(const GPtrArray *findings, struct list *list, const struct app *app,
                struct canvas canvas);
