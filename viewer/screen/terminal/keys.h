/* Keys, apart from how the terminal spells them. A key is a Unicode character or one of these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CONTROL(letter) ((letter)&0x1f)

enum {
    FUNCTION_KEYS = 12
};

enum key {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x110000, /* past the last character */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_MOUSE, /* any report of the mouse */
    PRESS_CLICK, /* what mouse.c makes of one for an overlay */
    PRESS_F1,    /* and the other function keys after it */
    PRESS_F5 = PRESS_F1 + 4
};

/* Takes "w", "Enter", "PgUp", "Space", "F6", "Ctrl-C" or "^C". PRESS_NONE for anything else. */
gunichar key_named(const char *name);

/* Whether typing it enters a character. */
bool key_is_text(gunichar key);
