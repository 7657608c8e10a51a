/* The queries that the user has run, kept in $XDG_STATE_HOME/tine/history. */
#pragma once

#include "parser/error.h"

/* Strings, oldest first. Empty if there is no file, or if it cannot be read. */
GPtrArray *history_load(void);

/*
 * Makes the query the latest, in `history` and in the file. What other viewers have added to the
 * file stays, and a file that cannot be read is left alone.
 */
bool history_add(GPtrArray *history, const char *query, GError **error);
