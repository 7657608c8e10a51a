/* What the parts of the Flame view share. */
#pragma once

#include "index/profile/methods.h"
#include "index/profile/search.h"
#include "viewer/screen/app.h"
#include "viewer/screen/views/flame/graph.h"
#include "viewer/screen/widgets/list.h"

enum flame_pane {
    FLAME_GRAPH,
    FLAME_METHODS,
    FLAME_CALLS,
    FLAME_HEAT,
    FLAME_PANE_COUNT
};

/* Places in the call tree are kept as names from the root down, which outlive any one profile. */
struct graph_pane {
    struct graph graph;
    const struct flame *flame;
    char **zoom, **cursor; /* NULL for the root, and for wherever the graph opens */
    char *wanted_method;   /* the cursor goes to its heaviest frame in the next tree */
    unsigned zoom_number;  /* changes with `zoom` */
    unsigned hit;          /* the search's, counted from 1, that was last gone to */
    struct slot tree, strip;
};

struct methods_pane {
    struct slot rows;
    struct list list;
    bool is_by_total;
};

struct calls_pane {
    struct slot calls;
    char *method;
    struct list callers, callees;
    bool is_on_callees;
};

struct heat_pane {
    struct slot cells;
    char *method; /* NULL for all samples */
    bool is_selecting, wants_hottest;
    int64_t anchor; /* where the range that is being selected starts */
};

struct flame {
    struct view view;
    enum flame_pane pane;
    bool has_pane;                  /* until then, the first profile chooses it */
    struct profile_options options; /* its kind counts only if `has_kind` */
    bool has_kind, is_inverted;
    char *search_text; /* NULL for none */

    struct frame_book *book;
    struct slot survey, profile, search;
    unsigned profile_number;

    struct graph_pane graph;
    struct methods_pane methods;
    struct calls_pane calls;
    struct heat_pane heat;
};

struct flame_pane_ops {
    const char *name;
    /* These get the canvas below the heading. `request` is called only once the profile is in. */
    void (*request)(struct flame *flame, struct app *app, struct canvas canvas);
    void (*draw)(struct flame *flame, const struct app *app, struct canvas canvas);
    bool (*act)(struct flame *flame, struct app *app, enum action action, struct canvas canvas);
    /* What the cursor is on, without a line; NULL for nothing. Valid until the next answer. */
    const struct named_frame *(*subject)(const struct flame *flame);
    const struct hint *hints;
};

extern const struct flame_pane_ops flame_graph_pane, flame_methods_pane, flame_calls_pane,
    flame_heat_pane;
extern const struct flame_pane_ops *const flame_panes[FLAME_PANE_COUNT];

/* What the heading, and the line about a search, leave of the view's canvas. */
static inline struct canvas flame_pane_canvas(const struct flame *flame, struct canvas body)
{
    canvas_take_top(&body, flame->search_text ? 2 : 1);
    return body;
}

/* Whether there is room for a second set of tables under a pane. */
static inline bool flame_is_roomy(struct canvas canvas)
{
    return canvas.width >= 120 && canvas.height >= 30;
}

static inline bool frame_is_code(const struct named_frame *frame)
{
    return frame && (frame->origin == FRAME_OF_APPLICATION || frame->origin == FRAME_OF_PLATFORM);
}

/* Copies `text`, which may be NULL or what is there already. */
static inline void flame_set_text(char **place, const char *text)
{
    g_autofree char *old = *place;
    *place = g_strdup(text);
}
