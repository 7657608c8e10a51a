/* Views paint roles; a theme file says what each looks like. */
#pragma once

#include "index/model/meanings.h"
#include "parser/error.h"
#include "viewer/screen/terminal/colours.h"

/* X(id, its key in a theme file) */
#define ROLES(X)                              \
    X(TEXT, "text")                           \
    X(DIM, "dim")                             \
    X(STRONG, "strong")                       \
    X(HEADING, "heading")                     \
    X(BORDER, "border")                       \
    X(BAR, "bar")                             \
    X(TAB, "tab")                             \
    X(KEY, "key")                             \
    X(CURSOR, "cursor")                       \
    X(RANGE, "range")                         \
    X(ACCENT, "accent")                       \
    X(NUMBER, "number")                       \
    X(WARNING, "warning")                     \
    X(ERROR, "error")                         \
    X(MISTAKE, "mistake")                     \
    X(PAUSE, "pause")                         \
    X(CPU, "cpu")                             \
    X(HEAP, "heap")                           \
    X(EVENT, "event")                         \
    X(NATIVE, "native")                       \
    X(RUNNING, "running")                     \
    X(WAITING, "parked")                      \
    X(IO, "io")                               \
    X(BLOCKED, "blocked")                     \
    X(GROWTH, "growth")                       \
    X(SHRINKAGE, "shrinkage")                 \
    X(FRAME, "frame")                         \
    X(FRAME_COMPILED, "frame-compiled")       \
    X(FRAME_INLINED, "frame-inlined")         \
    X(FRAME_INTERPRETED, "frame-interpreted") \
    X(FRAME_NATIVE, "frame-native")           \
    X(FRAME_KERNEL, "frame-kernel")           \
    X(FRAME_MATCH, "frame-match")             \
    X(FRAME_CURSOR, "frame-cursor")           \
    X(FRAME_GROWTH, "frame-growth")           \
    X(FRAME_SHRINKAGE, "frame-shrinkage")

#define ROLE_AS_ENUM(id, key) ROLE_##id,

enum role {
    ROLES(ROLE_AS_ENUM) ROLE_COUNT
};

struct look {
    struct colour foreground, background;
    bool is_bold, is_dim, is_underlined, is_reversed;
};

struct theme {
    char name[256], about[80];
    struct look looks[ROLE_COUNT];
};

/* Those compiled in, then the user's. */
char **theme_names(void);

/* Fails, naming those that there are, if it is neither one of them nor the path of a file. */
bool theme_exists(const char *name, GError **error);

/*
 * Loads the theme of that name that is compiled in, and over it the user's: NAME.ini in
 * $XDG_CONFIG_HOME/tine/themes, or NAME if that is a path. NULL is the default. Even after a
 * failure, whose message has a line for each mistake, the theme is whole and has all that was
 * right.
 */
bool theme_load(struct theme *theme, const char *name, GError **error);

struct colour_pair {
    int foreground, background; /* as colour_number() gives them */
};

/* A role that has no colour of its own has that of ROLE_TEXT. */
struct colour_pair theme_colours(const struct theme *theme, enum role role, enum depth depth);

/* How a state is drawn. The glyph alone tells them apart. */
enum role state_role(enum state state);
const char *state_glyph(enum state state);
