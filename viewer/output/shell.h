/* Text for a command line that a user may paste. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The text as one word of a POSIX shell, in quotes only if it needs them. */
static inline char *shell_word(const char *text)
{
    bool is_plain = g_regex_match_simple("^[[:alnum:]_./:,@%+-][[:alnum:]_./:,@%+=-]*$", text,
                                         G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
    return is_plain ? g_strdup(text) : g_shell_quote(text);
}
