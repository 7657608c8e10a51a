#include "viewer/screen/views/flame/saved.h"

#include "viewer/screen/views/flame/graph_pane.h"

static const char *const root_names[] = {[ROOTS_BY_POOL] = "pool", [ROOTS_BY_THREAD] = "thread"};

/* What is absent has its default, which keeps a bookmark short. */
static void put(GKeyFile *state, const char *key, const char *text)
{
    if (text)
        g_key_file_set_string(state, VIEW_STATE, key, text);
}

static void put_names(GKeyFile *state, const char *key, char **names)
{
    if (names)
        g_key_file_set_string_list(state, VIEW_STATE, key, (const char *const *)names,
                                   g_strv_length(names));
}

static void save_pane(const struct flame *flame, GKeyFile *state)
{
    const struct calls_pane *calls = &flame->calls;
    put(state, "pane", flame_panes[flame->pane]->name);
    if (flame->pane == FLAME_METHODS) {
        g_key_file_set_int64(state, VIEW_STATE, "row", flame->methods.list.row);
    } else if (flame->pane == FLAME_CALLS) {
        put(state, "method", calls->method);
        put(state, "callees", calls->is_on_callees ? "true" : NULL);
        g_key_file_set_int64(state, VIEW_STATE, "row",
                             calls->is_on_callees ? calls->callees.row : calls->callers.row);
    } else if (flame->pane == FLAME_HEAT) {
        put(state, "method", flame->heat.method);
    }
}

void flame_save(const struct view *view, GKeyFile *state)
{
    const struct flame *flame = (const struct flame *)view;
    const struct profile_options *options = &flame->options;
    save_pane(flame, state);
    put(state, "kind", flame->has_kind ? sample_kinds[options->kind].name : NULL);
    put(state, "roots", root_names[options->roots]);
    put(state, "inverted", flame->is_inverted ? "true" : NULL);
    put(state, "lines", options->has_lines ? "true" : NULL);
    put(state, "fold-jdk", options->folds_platform ? "true" : NULL);
    put(state, "every-frame", flame->graph.graph.shows_every_frame ? "true" : NULL);
    put(state, "by-total", flame->methods.is_by_total ? "true" : NULL);
    put(state, "search", flame->search_text);
    if (options->half_life)
        g_key_file_set_int64(state, VIEW_STATE, "half-life", options->half_life);
    put_names(state, "zoom", flame->graph.zoom);
    put_names(state, "frame", flame->graph.cursor);
    put(state, "near", flame->graph.wanted_method);
}

static char *get(GKeyFile *state, const char *key)
{
    return g_key_file_get_string(state, VIEW_STATE, key, NULL);
}

static bool is_set(GKeyFile *state, const char *key)
{
    return g_key_file_get_boolean(state, VIEW_STATE, key, NULL);
}

static void restore_pane(struct flame *flame, GKeyFile *state)
{
    g_autofree char *name = get(state, "pane");
    g_autofree char *method = get(state, "method");
    struct list list = {
        .row = CLAMP(g_key_file_get_int64(state, VIEW_STATE, "row", NULL), 0, INT_MAX)};
    flame->pane = FLAME_GRAPH;
    flame->has_pane = true;
    for (enum flame_pane pane = 0; name && pane < FLAME_PANE_COUNT; pane++)
        if (g_ascii_strcasecmp(name, flame_panes[pane]->name) == 0)
            flame->pane = pane;
    if (flame->pane == FLAME_METHODS) {
        flame->methods.list = list;
    } else if (flame->pane == FLAME_CALLS) {
        flame_set_text(&flame->calls.method, method);
        flame->calls.is_on_callees = is_set(state, "callees");
        *(flame->calls.is_on_callees ? &flame->calls.callees : &flame->calls.callers) = list;
    } else if (flame->pane == FLAME_HEAT) {
        flame_set_text(&flame->heat.method, method);
        flame->heat.is_selecting = false;
    }
}

static void restore_options(struct flame *flame, GKeyFile *state)
{
    struct profile_options *options = &flame->options;
    g_autofree char *kind = get(state, "kind");
    g_autofree char *roots = get(state, "roots");
    flame->has_kind = kind && sample_kind_named(kind, &options->kind);
    options->roots = ROOTS_NONE;
    for (enum profile_roots choice = ROOTS_BY_POOL; choice <= ROOTS_BY_THREAD; choice++)
        if (g_strcmp0(roots, root_names[choice]) == 0)
            options->roots = choice;
    options->has_lines = is_set(state, "lines");
    options->folds_platform = is_set(state, "fold-jdk");
    options->half_life = MAX(g_key_file_get_int64(state, VIEW_STATE, "half-life", NULL), 0);
}

void flame_restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct flame *flame = (struct flame *)view;
    g_autofree char *search = get(state, "search");
    g_autoptr(Pattern) pattern = search && *search ? search_compile(search, NULL, NULL) : NULL;
    flame_set_text(&flame->search_text, pattern ? search : NULL);
    restore_pane(flame, state);
    restore_options(flame, state);
    flame->is_inverted = is_set(state, "inverted");
    flame->methods.is_by_total = is_set(state, "by-total");
    flame->graph.graph.shows_every_frame = is_set(state, "every-frame");
    graph_pane_go_to(flame, g_key_file_get_string_list(state, VIEW_STATE, "zoom", NULL, NULL),
                     g_key_file_get_string_list(state, VIEW_STATE, "frame", NULL, NULL));
    flame->graph.wanted_method = get(state, "near");
}

static const char *pane_choice(unsigned place)
{
    return place < FLAME_PANE_COUNT ? flame_panes[place]->name : NULL;
}

static const char *kind_choice(unsigned place)
{
    return place < SAMPLE_KIND_COUNT ? sample_kinds[place].name : NULL;
}

static const char *roots_choice(unsigned place)
{
    return place < G_N_ELEMENTS(root_names) - ROOTS_BY_POOL ? root_names[ROOTS_BY_POOL + place]
                                                            : NULL;
}

const struct setting flame_settings[] = {{"pane", SETTING_CHOICE, pane_choice},
                                         {"kind", SETTING_CHOICE, kind_choice},
                                         {"roots", SETTING_CHOICE, roots_choice},
                                         {"inverted", SETTING_FLAG, NULL},
                                         {"lines", SETTING_FLAG, NULL},
                                         {"fold-jdk", SETTING_FLAG, NULL},
                                         {"every-frame", SETTING_FLAG, NULL},
                                         {"half-life", SETTING_NUMBER, NULL},
                                         {"search", SETTING_TEXT, NULL},
                                         {"by-total", SETTING_FLAG, NULL},
                                         {"method", SETTING_TEXT, NULL},
                                         {"callees", SETTING_FLAG, NULL},
                                         {"row", SETTING_NUMBER, NULL},
                                         {"zoom", SETTING_TEXT, NULL},
                                         {"frame", SETTING_TEXT, NULL},
                                         {"near", SETTING_TEXT, NULL},
                                         {0}};
