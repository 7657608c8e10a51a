/* Help for someone who is typing a query. */
#pragma once

#include "index/sql/sql.h"

struct sql_choice {
    char *spelling;          /* as it goes into the query */
    const char *description; /* may be NULL; belongs to the session */
};

struct sql_completion {
    size_t start, end; /* the bytes that a choice replaces */
    GArray *choices;   /* struct sql_choice */
};

/* The tables, or else the columns, functions and keywords, that the word at the caret could be. */
struct sql_completion sql_complete(struct sql_session *session, const char *text, size_t caret);

/* Whether it breaks off where more must follow, as after a comma or within brackets. */
bool sql_is_unfinished(const char *text);
