/* A cursor in a list that scrolls. */
#pragma once

#include "viewer/screen/actions.h"

#include <stdint.h>

struct list {
    int64_t row, top;
};

/* Brings the cursor within `count` rows, and into a window of `height`. */
void list_fit(struct list *list, int64_t count, int height);

/* Does up, down, the pages, first and last. False for any other action. */
bool list_act(struct list *list, enum action action, int64_t count, int height);

/* The same for an overlay, which gets keys. */
bool list_key(struct list *list, gunichar key, int64_t count, int height);
