/* Keys, apart from how the terminal spells them. A key is a Unicode character or one of these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CONTROL(letter) ((letter)&0x1f)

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
    PRESS_F1,
    PRESS_F5
};

/* Takes "w", "Enter", "PgUp", "Space" or "Ctrl-C". PRESS_NONE if it is no key's name. */
gunichar key_named(const char *name);

/* Whether typing it enters a character. */
bool key_is_text(gunichar key);
