/* The options of all commands, in one table, and the splitting of a command line by it. */
#pragma once

#include "parser/error.h"

enum option {
    OPTION_EVENTS,
    OPTION_FILTER,
    OPTION_FROM,
    OPTION_TO,
    OPTION_FORMAT,
    OPTION_JSON,
    OPTION_TIMEZONE,
    OPTION_SHOW_SECRETS,
    OPTION_NO_CACHE,
    OPTION_FOLLOW,
    OPTION_PID,
    OPTION_RETAIN,
    OPTION_VIEW,
    OPTION_SET,
    OPTION_THEME,
    OPTION_ASCII,
    OPTION_MOUSE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_STACK_DEPTH,
    OPTION_LIST,
    OPTION_KIND,
    OPTION_OUTPUT,
    OPTION_BY,
    OPTION_LINES,
    OPTION_OBJECTS,
    OPTION_INVERTED,
    OPTION_FAIL_ON,
    OPTION_SQL,
    OPTION_NOTE,
    OPTION_FORCE,
    OPTION_COUNT
};

struct option_info {
    const char *name;
    const char *value_name; /* NULL for a flag */
    const char *help;
    const char *commands; /* the only ones that take it, as "a and b"; NULL if all do */
    /* Adds a second value to the first. Without this the last one counts. */
    char *(*join)(const char *earlier, const char *later);
};

extern const struct option_info options[OPTION_COUNT];

/* Whether it is one of the command's own; with NULL, whether all commands take it. */
bool option_is_of(const struct option_info *option, const char *command);

struct arguments {
    char *values[OPTION_COUNT]; /* NULL if not given; empty for a flag */
    GPtrArray *operands;        /* borrowed words, followed by NULL */
};

/* `words` leaves out the program's name. Clear `arguments` even after a failure. */
bool arguments_parse(struct arguments *arguments, char *const *words, GError **error);
void arguments_clear(struct arguments *arguments);

/* How many frames of each stack --stack-depth asks for. */
bool arguments_stack_depth(const struct arguments *arguments, unsigned *depth, GError **error);

/* Fails, showing "before word" with carets under the word. `nearest` may be NULL. */
bool fail_at_word(GError **error, const char *before, const char *word, const char *message,
                  const char *nearest);
