/* Text that is being typed, of one line or several, with the usual Emacs keys. */
#pragma once

#include "index/mistake.h"
#include "viewer/screen/canvas.h"

struct editor {
    GString *text; /* valid UTF-8; lines end with "\n" */
    size_t caret;  /* in bytes */
};

void editor_init(struct editor *editor, const char *text);
void editor_clear(struct editor *editor);

/* Replaces the bytes from `start` to `end`, and puts the caret after the new ones. */
void editor_replace(struct editor *editor, size_t start, size_t end, const char *text);

/* False for a key that it has no use for: Enter, Tab, Esc, Up on the first line... */
bool editor_key(struct editor *editor, gunichar key);

/* Scrolls to the caret. Marks `mistake` unless that is NULL or has no message. */
void editor_draw(const struct editor *editor, struct canvas canvas, const struct mistake *mistake,
                 bool shows_caret);
