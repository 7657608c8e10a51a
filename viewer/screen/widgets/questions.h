/* A run of short questions at the bottom of the screen, each of which leads to the next. */
#pragma once

#include "viewer/screen/app.h"

/* The first member of what the questions are about. It lives until none of them is open. */
struct dialogue {
    void (*clear)(struct dialogue *dialogue); /* optional; the dialogue itself is freed after */
    unsigned open_questions;
};

/* False leaves the question open, with `error` to say why. Esc ends the dialogue. */
typedef bool (*text_answer)(struct dialogue *dialogue, struct app *app, const char *text,
                            GError **error);
typedef void (*yes_or_no_answer)(struct dialogue *dialogue, struct app *app, bool is_yes);

/* The answer comes without its outer spaces. */
void ask_for_text(struct dialogue *dialogue, struct app *app, const char *label, const char *text,
                  text_answer answer);

/* It is answered by the key y or n. */
void ask_yes_or_no(struct dialogue *dialogue, struct app *app, const char *text,
                   yes_or_no_answer answer);
