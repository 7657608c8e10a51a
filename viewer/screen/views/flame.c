#include "viewer/screen/views/flame.h"

#include "viewer/screen/views/flame/choices.h"
#include "viewer/screen/views/flame/graph_pane.h"
#include "viewer/screen/views/flame/heat_pane.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/saved.h"
#include "viewer/screen/views/flame/subject.h"
#include "viewer/screen/views/flame/tables.h"
#include "viewer/screen/views/flame/tabulate.h"
#include "viewer/screen/widgets/pane_tab.h"

const struct flame_pane_ops *const flame_panes[FLAME_PANE_COUNT] = {
    [FLAME_GRAPH] = &flame_graph_pane,
    [FLAME_METHODS] = &flame_methods_pane,
    [FLAME_CALLS] = &flame_calls_pane,
    [FLAME_HEAT] = &flame_heat_pane,
};

/* Whether it has methods but no stacks, which makes a poor graph. */
static bool is_flat(const struct flame *flame)
{
    const GArray *paths = flame_profile(flame)->paths;
    for (unsigned i = 0; i < paths->len; i++)
        if (path_length(&g_array_index(paths, struct path, i)) > 1)
            return false;
    return paths->len > 0 || flame_survey(flame)->has_edges;
}

static void request(struct view *view, struct app *app)
{
    struct flame *flame = (struct flame *)view;
    if (!flame_request_profile(flame, app))
        return;
    if (!flame->has_pane && is_flat(flame))
        flame->pane = FLAME_METHODS;
    flame->has_pane |= !app->indexer;
    flame_panes[flame->pane]->request(flame, app, flame_pane_canvas(flame, app->body));
}

static char *describe_options(const struct flame *flame)
{
    static const char *const roots[] = {"", ", by pool", ", by thread"};
    const struct profile_options *options = &flame->options;
    GString *text = g_string_new(NULL);
    if (options->half_life)
        g_string_append_printf(text, ", half-life %s", spell_span(options->half_life).text);
    if (flame->pane == FLAME_GRAPH)
        g_string_append_printf(text, "%s%s%s",
                               flame->graph.zoom && *flame->graph.zoom ? ", zoomed" : "",
                               flame->is_inverted ? ", inverted" : "", roots[options->roots]);
    g_string_append_printf(text, "%s%s", options->folds_platform ? ", JDK folded" : "",
                           options->has_lines ? ", lines" : "");
    return g_string_free(text, false);
}

static void draw_heading(const struct flame *flame, struct canvas canvas)
{
    const struct profile *profile = flame_profile(flame);
    int column = 0;
    for (enum flame_pane pane = 0; pane < FLAME_PANE_COUNT; pane++)
        column = pane_tab_draw(canvas, column, flame_panes[pane]->name,
                               (int)pane - (int)flame->pane, ROLE_DIM);
    if (!profile)
        return;
    enum sample_kind kind = profile->options.kind;
    column = canvas_printf(canvas, 0, column + 1, ROLE_STRONG, "%s: %s", sample_kinds[kind].title,
                           spell_weight_in_full(kind, profile->weight).text);
    g_autofree char *options = describe_options(flame);
    canvas_cell(canvas, 0, column, canvas.width - column, ROLE_ACCENT, options, FIT_LEFT);
}

static void draw_search(const struct flame *flame, struct canvas canvas)
{
    const struct profile *profile = flame_profile(flame);
    const struct search *search = flame_search(flame, profile);
    int column = canvas_printf(canvas, 1, 1, ROLE_FRAME_MATCH, "◆%s", flame->search_text) + 1;
    if (search && search->error)
        canvas_text(canvas, 1, column, ROLE_ERROR, search->error->message);
    else if (search && profile->paths->len > 0)
        canvas_printf(canvas, 1, column, ROLE_TEXT, "matches %s, %s%s",
                      spell_share(search->weight, profile->weight).text,
                      spell_weight_in_full(profile->options.kind, search->weight).text,
                      flame->pane == FLAME_GRAPH && search->hits->len > 0
                          ? with_keys("; {next-match} goes there")
                          : "");
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    struct flame *flame = (struct flame *)view;
    draw_heading(flame, canvas);
    if (flame->search_text)
        draw_search(flame, canvas);
    flame_panes[flame->pane]->draw(flame, app, flame_pane_canvas(flame, canvas));
}

static void switch_pane(struct flame *flame, unsigned step)
{
    const struct named_frame *frame = flame_panes[flame->pane]->subject(flame);
    flame->has_pane = true;
    flame->pane = (flame->pane + step) % FLAME_PANE_COUNT;
    if (flame->pane == FLAME_CALLS && frame_is_code(frame))
        calls_show(flame, frame->name);
    else if (flame->pane == FLAME_HEAT)
        heat_show(flame, NULL);
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct flame *flame = (struct flame *)view;
    if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE) {
        switch_pane(flame, action == ACTION_NEXT_PANE ? 1 : FLAME_PANE_COUNT - 1);
        return true;
    }
    return flame_panes[flame->pane]->act(flame, app, action, flame_pane_canvas(flame, app->body)) ||
           flame_choose(flame, app, action) || flame_act_on_subject(flame, app, action);
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint empty[] = {{ACTION_SAMPLE_KIND, "kind", NULL},
                                        {ACTION_CLEAR, "drop the selection", NULL},
                                        {ACTION_NEXT_PANE, "pane", "[/]"},
                                        {0}};
    const struct flame *flame = (const struct flame *)view;
    const struct profile *profile = flame_profile(flame);
    bool is_empty = profile && profile->paths->len == 0 && !flame_survey(flame)->has_edges;
    return is_empty ? empty : flame_panes[flame->pane]->hints;
}

static void clear(struct view *view)
{
    struct flame *flame = (struct flame *)view;
    flame_clear_questions(flame);
    graph_pane_go_to(flame, NULL, NULL);
    g_free(flame->search_text);
    g_free(flame->calls.method);
    g_free(flame->heat.method);
}

const struct view_ops flame_view = {
    .name = "Flame",
    .shown_by = ACTION_FLAME,
    .state_size = sizeof(struct flame),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .settings = flame_settings,
    .save = flame_save,
    .restore = flame_restore,
    .clear = clear,
    .tabulate = flame_tabulate,
};
