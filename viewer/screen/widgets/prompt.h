/* Asks for one line of text at the bottom of the screen. */
#pragma once

#include "viewer/screen/app.h"
#include "viewer/screen/widgets/editor.h"

struct prompt;

/* All but `accept` are optional. */
struct prompt_ops {
    bool (*accept)(struct prompt *prompt, struct app *app); /* Enter; false keeps it open */
    void (*cancel)(struct prompt *prompt, struct app *app);
    void (*changed)(struct prompt *prompt, struct app *app);
    bool (*key)(struct prompt *prompt, struct app *app, gunichar key); /* sees it first; Tab */
    void (*clear)(struct prompt *prompt);
};

/* The first member of whatever is being asked. */
struct prompt {
    struct overlay overlay;
    const struct prompt_ops *ops;
    char *label;
    struct editor editor;
    struct mistake mistake; /* marked, and explained on the line above; cleared on a change */
    char *note;             /* shown there otherwise; owned */
};

/* Takes the prompt, which is zeroed but for the caller's own members. */
void prompt_open(struct prompt *prompt, struct app *app, const struct prompt_ops *ops,
                 const char *label, const char *text);
