/* The keys of a view's saved state, so that those which a user types can be checked. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum setting_kind {
    SETTING_TEXT,
    SETTING_NUMBER,
    SETTING_FLAG,
    SETTING_CHOICE
};

/* A list of these ends with a NULL key. */
struct setting {
    const char *key;
    enum setting_kind kind;
    const char *(*choice)(unsigned place); /* NULL after the last */
};

/*
 * Fails at a key that is in none of the NULL-terminated lists, or at a value of the wrong kind. A
 * choice may differ in case and punctuation, and is given its own spelling.
 */
bool settings_check(const struct setting *const *lists, GKeyFile *state, GError **error);
