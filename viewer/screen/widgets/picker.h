/* A box in which the user chooses from a list, and narrows it by typing. */
#pragma once

#include "viewer/screen/app.h"
#include "viewer/screen/widgets/editor.h"
#include "viewer/screen/widgets/list.h"

struct picker;

/* Items are numbered as they were added. All but `choose` are optional. */
struct picker_ops {
    void (*choose)(struct picker *picker, struct app *app, unsigned item); /* closes it, or not */
    bool (*key)(struct picker *picker, struct app *app, gunichar key);     /* sees it first */
    void (*moved)(struct picker *picker, unsigned item); /* the cursor reached it */
    void (*clear)(struct picker *picker);
    const char *footer; /* says what the keys do */
};

/* The first member of whatever is being chosen. */
struct picker {
    struct overlay overlay;
    const struct picker_ops *ops;
    char *title;
    GPtrArray *names, *details; /* may be changed or emptied at any time */
    struct editor search;
    struct list list; /* among the matches */
    int height;
};

/* Takes the picker, which is zeroed but for the caller's own members. Add the items after. */
void picker_open(struct picker *picker, struct app *app, const struct picker_ops *ops,
                 const char *title);
void picker_add(struct picker *picker, const char *name, const char *detail);

/* The item under the cursor; negative if nothing matches. */
int picker_current(const struct picker *picker);
