/* The state of the stack browser, shared by its keys and its drawing. */
#pragma once

#include "index/dumps/stacks.h"
#include "viewer/screen/app.h"
#include "viewer/screen/widgets/list.h"

struct stacks_job {
    struct job job;
    struct browser *browser; /* only for the screen's thread */
    bool is_of_dump;
    struct dump_place place; /* otherwise just its time */
    struct stack_set *set;
};

struct browser {
    struct overlay overlay;
    struct slot slot;
    GArray *dumps; /* struct dump_place; NULL when it shows a moment */
    unsigned dump;
    char *search;
    GPtrArray *shown; /* the answer's groups that match the search */
    bool is_in_group; /* the list is of one group's threads */
    bool is_in_stack; /* the keys that move scroll the stack */
    struct list groups, threads, stack;
    int list_height, stack_height, stack_positions; /* as last drawn */
};

/* Both are NULL if nothing is shown. */
const struct stack_group *browser_group(const struct browser *browser);
const struct thread_sighting *browser_sighting(const struct browser *browser);

void browser_draw(struct overlay *overlay, const struct app *app, struct canvas screen);
const struct hint *browser_hints(const struct overlay *overlay);
