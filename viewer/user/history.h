/* What the user has typed before, kept in $XDG_STATE_HOME/tine, and the walk back through it. */
#pragma once

#include "parser/error.h"

enum history_kind {
    HISTORY_OF_QUERIES,
    HISTORY_OF_FILTERS
};

struct typed_history {
    enum history_kind kind;
    GPtrArray *entries; /* strings, oldest first */
    unsigned back;      /* how many entries back the walk is */
    char *draft;        /* what was being typed when it began */
};

/* Empty if there is no file, or if it cannot be read. */
struct typed_history typed_history_load(enum history_kind kind);
void typed_history_clear(struct typed_history *history);

/*
 * Makes the text the latest, in `history` and in the file. What other viewers have added to the
 * file stays, and a file that cannot be read is left alone.
 */
bool typed_history_add(struct typed_history *history, const char *text, GError **error);

/* What should replace `typed` after one step; NULL at either end. */
const char *typed_history_step(struct typed_history *history, const char *typed, bool is_back);
