/* Views paint roles; a theme file says what each looks like. */
#pragma once

#include "index/model/meanings.h"
#include "parser/error.h"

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

enum {
    COLOUR_DEFAULT = -1
};

struct look {
    int foreground, background;             /* of 256 */
    int basic_foreground, basic_background; /* of 8, for a terminal that has no more */
    bool is_bold, is_dim, is_underlined, is_reversed;
};

struct theme {
    struct look looks[ROLE_COUNT];
};

/*
 * Loads NAME.ini from $XDG_CONFIG_HOME/tine/themes, or else from those compiled in, over the
 * default theme. NULL is the default itself.
 */
bool theme_load(struct theme *theme, const char *name, GError **error);

/* How a state is drawn. The glyph alone tells them apart. */
enum role state_role(enum state state);
const char *state_glyph(enum state state);
