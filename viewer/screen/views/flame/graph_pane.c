#include "viewer/screen/views/flame/graph_pane.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/views/flame/heat_pane.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/tables.h"

#include <math.h>

enum {
    DETAIL_ROWS = 2,
    TABLE_ROWS = 9,
    FIGURES_WIDTH = 57, /* the rest of that line shows when the method ran */
    LEAST_HIT_WIDTH = 8 /* a narrower match is zoomed into */
};

static const struct {
    enum role role;
    const char *mark;
} type_looks[FRAME_TYPE_COUNT] = {
    [FRAME_UNTYPED] = {ROLE_FRAME, NULL},
    [FRAME_INTERPRETED] = {ROLE_FRAME_INTERPRETED, "&"},
    [FRAME_COMPILED] = {ROLE_FRAME_COMPILED, NULL},
    [FRAME_INLINED] = {ROLE_FRAME_INLINED, "^"},
    [FRAME_NATIVE] = {ROLE_FRAME_NATIVE, "#"},
    [FRAME_KERNEL] = {ROLE_FRAME_KERNEL, "!"},
};

struct tree_job {
    struct profile_job base;
    char **zoom;
    struct call_tree_options options;
    GArray *nodes;
};

struct graph_layout {
    struct canvas graph, title, figures, strip, methods, calls;
};

static struct graph_layout lay_out(struct canvas canvas)
{
    struct graph_layout layout = {
        .calls = canvas_take_bottom(&canvas, flame_is_roomy(canvas) ? TABLE_ROWS : 0)};
    layout.methods = canvas_take_left(&layout.calls, canvas.width >= 170 ? canvas.width / 3 : 0);
    layout.strip = canvas_take_bottom(&canvas, DETAIL_ROWS);
    layout.title = canvas_take_top(&layout.strip, 1);
    layout.figures = canvas_take_left(&layout.strip, FIGURES_WIDTH + canvas.width / 100 * 12);
    canvas_take_right(&layout.strip, 1);
    layout.graph = canvas;
    return layout;
}

static const struct tree_job *answer(const struct flame *flame)
{
    return (const struct tree_job *)flame->graph.tree.answer;
}

/* NULL for the root. */
static const struct named_frame *node_frame(const struct flame *flame, uint32_t node)
{
    uint32_t frame = graph_node(&flame->graph.graph, node)->frame;
    return frame ? profile_frame(job_profile(&answer(flame)->base), frame) : NULL;
}

static const struct named_frame *node_method(const struct flame *flame, uint32_t node)
{
    const struct named_frame *frame = node_frame(flame, node);
    return frame ? profile_frame(job_profile(&answer(flame)->base), frame->method) : NULL;
}

static struct graph_look look_of(const struct graph *graph, uint32_t id)
{
    const struct flame *flame = ((const struct graph_pane *)graph)->flame;
    const struct profile *profile = job_profile(&answer(flame)->base);
    const struct search *search = flame_search(flame, profile);
    const struct call_node *node = graph_node(graph, id);
    struct graph_look look = {.frame = node_frame(flame, id),
                              .role = type_looks[node->type].role,
                              .mark = type_looks[node->type].mark};
    look.is_pinned =
        !frame_is_code(look.frame) ||
        (answer(flame)->options.is_inverted && !frame_is_code(node_frame(flame, node->parent)));
    if (search && node->frame && search_matches(search, node->frame))
        look = (struct graph_look){look.frame, ROLE_FRAME_MATCH, "◆", .is_pinned = true};
    if (node->depth >= graph->trunk_length && id != 0 && profile->weight > 0)
        g_snprintf(look.note, sizeof look.note,
                   node->total < 0.01 * profile->weight ? "%.1f%%" : "%.0f%%",
                   100 * node->total / profile->weight);
    return look;
}

static char **names_of(const struct flame *flame, uint32_t node)
{
    const struct graph *graph = &flame->graph.graph;
    char **names = g_new0(char *, graph_node(graph, node)->depth + 1);
    for (; node != 0; node = graph_node(graph, node)->parent)
        names[graph_node(graph, node)->depth - 1] = g_strdup(node_frame(flame, node)->name);
    return names;
}

/* As far along the names as the tree goes. Children come after their parent. */
static uint32_t node_named(const struct flame *flame, char *const *names)
{
    const struct graph *graph = &flame->graph.graph;
    uint32_t found = 0;
    for (uint32_t node = 1; *names && node < graph->nodes->len; node++) {
        if (graph_node(graph, node)->parent == found &&
            strcmp(node_frame(flame, node)->name, *names) == 0) {
            found = node;
            names++;
        }
    }
    return found;
}

static uint32_t heaviest_node_of(const struct flame *flame, const char *method)
{
    const struct graph *graph = &flame->graph.graph;
    uint32_t best = 0;
    for (uint32_t node = 1; node < graph->nodes->len; node++)
        if (strcmp(node_method(flame, node)->name, method) == 0 &&
            (!best || graph_node(graph, node)->total > graph_node(graph, best)->total))
            best = node;
    return best;
}

static void note_cursor(struct flame *flame)
{
    g_strfreev(flame->graph.cursor);
    flame->graph.cursor = names_of(flame, flame->graph.graph.cursor);
    g_clear_pointer(&flame->graph.wanted_method, g_free);
}

static void tree_run(struct job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    const struct profile *profile = job_profile(&job->base);
    g_autoptr(GArray) trunk = search_trunk(profile, job->zoom, job->options.is_inverted);
    job->options.trunk_length = trunk->len;
    struct call_tree_options options = job->options;
    options.trunk = (const uint32_t *)(const void *)trunk->data;
    job->nodes = call_tree_build(profile, &options, &base->progress);
}

static void tree_apply(struct job *base, struct app *app)
{
    struct tree_job *job = (struct tree_job *)base;
    struct flame *flame = job->base.flame;
    struct graph_pane *pane = &flame->graph;
    pane->flame = flame;
    pane->graph.look = look_of;
    graph_show(&pane->graph, job->nodes, job->options.trunk_length,
               lay_out(flame_pane_canvas(flame, app->body)).graph);
    uint32_t wanted = pane->wanted_method ? heaviest_node_of(flame, pane->wanted_method) : 0;
    if (pane->cursor)
        pane->graph.cursor = node_named(flame, pane->cursor);
    else if (wanted && graph_node(&pane->graph, wanted)->total >=
                           graph_node(&pane->graph, 0)->total * job->options.least_share)
        pane->graph.cursor = wanted;
}

static void tree_clear(struct job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    g_clear_pointer(&job->nodes, g_array_unref);
    g_strfreev(job->zoom);
    profile_job_clear(base);
}

static const struct named_frame *subject(const struct flame *flame)
{
    return answer(flame) ? node_method(flame, flame->graph.graph.cursor) : NULL;
}

static void request(struct flame *flame, struct app *app, struct canvas canvas)
{
    static const struct job_ops ops = {.run = tree_run, .apply = tree_apply, .clear = tree_clear};
    struct graph_layout layout = lay_out(canvas);
    if (slot_is_stale(&flame->graph.tree, app, "%u %u %d %d", flame->profile_number,
                      flame->graph.zoom_number, flame->is_inverted, canvas.width)) {
        struct tree_job *job = g_new0(struct tree_job, 1);
        job->zoom = g_strdupv(flame->graph.zoom);
        job->options.is_inverted = flame->is_inverted;
        job->options.least_share = graph_least_share(layout.graph);
        profile_job_ask(&job->base, &ops, &flame->graph.tree, flame, app);
    }
    if (flame->graph.tree.pending)
        return;
    const char *method = frame_is_code(subject(flame)) ? subject(flame)->name : NULL;
    if (method || !subject(flame))
        heat_request_strip(flame, app, method, layout.strip.width);
    else
        slot_clear(&flame->graph.strip);
    if (layout.calls.height > 0)
        calls_request(flame, app, method);
    if (layout.calls.height > 0 && layout.methods.width > 0)
        methods_request(flame, app);
}

static void draw_figures(const struct flame *flame, struct canvas canvas)
{
    const struct graph *graph = &flame->graph.graph;
    const struct profile *profile = job_profile(&answer(flame)->base);
    const struct call_node *node = graph_node(graph, graph->cursor);
    if (node->depth < graph->trunk_length) {
        canvas_text(canvas, 0, 1, ROLE_DIM, with_keys("Above the zoom. {open} zooms out to it."));
        return;
    }
    int column = canvas_printf(canvas, 0, 1, ROLE_NUMBER, "%s  %s",
                               spell_share(node->total, profile->weight).text,
                               spell_weight_in_full(profile->options.kind, node->total).text);
    if (!answer(flame)->options.is_inverted && node->frame)
        column = canvas_printf(canvas, 0, column, ROLE_TEXT, "  self %s",
                               spell_share(node->self, profile->weight).text);
    const char *mark = type_looks[node->type].mark;
    canvas_printf(canvas, 0, column + 2, ROLE_DIM, "%s%s", mark ? mark : "",
                  frame_type_name(node->type));
}

static void draw_legend(struct canvas *title)
{
    struct canvas legend = canvas_take_right(title, 55);
    int column = 1;
    for (enum frame_type type = FRAME_INTERPRETED; type < FRAME_TYPE_COUNT; type++)
        column = 1 + canvas_printf(legend, 0, column, type_looks[type].role, "%s%s ",
                                   type_looks[type].mark ? type_looks[type].mark : "▏",
                                   frame_type_name(type));
}

static void draw(struct flame *flame, const struct app *app, struct canvas canvas)
{
    if (flame_draw_if_empty(flame, app, canvas) || !answer(flame))
        return;
    struct graph_layout layout = lay_out(canvas);
    const struct named_frame *frame = node_frame(flame, flame->graph.graph.cursor);
    graph_draw(&flame->graph.graph, layout.graph);
    if (layout.methods.width > 0)
        draw_legend(&layout.title);
    flame_draw_title(layout.title, frame ? frame->name : "all");
    draw_figures(flame, layout.figures);
    if (flame->graph.strip.answer)
        canvas_text(layout.figures, 0, layout.figures.width - (int)strlen("when "), ROLE_DIM,
                    "when");
    heat_draw_strip(flame, layout.strip);
    canvas_rule(canvas_take_top(&layout.methods, 1), 0,
                flame->search_text ? "Methods that match" : "Top methods");
    methods_draw(flame, layout.methods, false);
    calls_draw(flame, layout.calls, false);
}

void graph_pane_go_to(struct flame *flame, char **zoom, char **cursor)
{
    struct graph_pane *pane = &flame->graph;
    g_strfreev(pane->zoom);
    g_strfreev(pane->cursor);
    g_clear_pointer(&pane->wanted_method, g_free);
    pane->zoom = zoom;
    pane->cursor = cursor;
    pane->zoom_number++;
}

void graph_pane_start_over(struct flame *flame)
{
    struct graph_pane *pane = &flame->graph;
    char *method =
        g_strdup(pane->cursor && subject(flame) ? subject(flame)->name : pane->wanted_method);
    graph_pane_go_to(flame, NULL, NULL);
    pane->wanted_method = method;
}

static void zoom(struct flame *flame, struct app *app)
{
    const struct graph *graph = &flame->graph.graph;
    if (graph_node(graph, graph->cursor)->depth == graph->trunk_length)
        return;
    note_cursor(flame);
    app_remember(app);
    graph_pane_go_to(flame, names_of(flame, graph->cursor), names_of(flame, graph->cursor));
}

static void go_to_match(struct flame *flame, struct app *app, int step)
{
    struct graph_pane *pane = &flame->graph;
    const struct profile *profile = flame_profile(flame);
    const struct search *search = flame_search(flame, profile);
    if (!search || search->hits->len == 0 || search->is_inverted != flame->is_inverted) {
        app_say(app, ROLE_TEXT, "%s", with_keys("No frame matches. {search} finds frames."));
        return;
    }
    unsigned count = search->hits->len;
    pane->hit = step > 0 ? pane->hit % count + 1 : pane->hit > 1 ? pane->hit - 1 : count;
    const struct search_hit *hit = &g_array_index(search->hits, struct search_hit, pane->hit - 1);
    char **names = g_new0(char *, hit->depth + 1);
    for (uint32_t level = 0; level < hit->depth; level++)
        names[level] = g_strdup(
            profile_frame(profile,
                          path_tree_site(profile, hit->path, level, search->is_inverted).frame)
                ->name);
    bool is_wide = hit->weight * pane->graph.width >= LEAST_HIT_WIDTH * profile->weight;
    graph_pane_go_to(flame, is_wide ? NULL : g_strdupv(names), names);
    app_say(app, ROLE_TEXT, "Match %u of %s.", pane->hit, spell_count(count).text);
}

/* As a Java stack trace reads: the callee first. */
static void copy_stack(const struct flame *flame, struct app *app)
{
    g_auto(GStrv) names = names_of(flame, flame->graph.graph.cursor);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = g_strv_length(names);
    for (unsigned i = 0; i < count; i++) {
        const char *name = names[flame->is_inverted ? i : count - 1 - i];
        append_safe_text(text, name, strlen(name));
        g_string_append_c(text, '\n');
    }
    app_copy(app, text->str);
}

static bool act(struct flame *flame, struct app *app, enum action action,
                G_GNUC_UNUSED struct canvas canvas)
{
    struct graph *graph = &flame->graph.graph;
    if (!answer(flame))
        return false;
    if (action == ACTION_OPEN || action == ACTION_FIT)
        zoom(flame, app);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        go_to_match(flame, app, action == ACTION_NEXT_MATCH ? 1 : -1);
    else if (action == ACTION_EVERY_FRAME)
        graph->shows_every_frame = !graph->shows_every_frame;
    else if (action == ACTION_COPY_EVENT)
        copy_stack(flame, app);
    else if (action == ACTION_BACK && app->places.length == 0 && graph->trunk_length > 0)
        graph_pane_go_to(flame, NULL, names_of(flame, graph->cursor));
    else if (graph_act(graph, action))
        note_cursor(flame);
    else
        return false;
    return true;
}

const struct flame_pane_ops flame_graph_pane = {
    .name = "Graph",
    .request = request,
    .draw = draw,
    .act = act,
    .subject = subject,
    .hints = (const struct hint[]){{ACTION_OPEN, "zoom", NULL},
                                   {ACTION_NEXT_PANE, "pane", "[/]"},
                                   {ACTION_SAMPLE_KIND, "kind", NULL},
                                   {ACTION_SEARCH, "find", NULL},
                                   {ACTION_INVERT, "invert", NULL},
                                   {ACTION_LIST_EVENTS, "events", NULL},
                                   {ACTION_INCLUDE, "only, not", "i/x"},
                                   {ACTION_ROOTS, "threads", NULL},
                                   {ACTION_FOLD_JDK, "fold JDK", NULL},
                                   {ACTION_LINES, "lines", NULL},
                                   {ACTION_EVERY_FRAME, "unfold +N", NULL},
                                   {ACTION_CALLS, "calls", NULL},
                                   {ACTION_WHEN, "when", NULL},
                                   {ACTION_COPY, "copy name, stack", "y/Y"},
                                   {ACTION_HALF_LIFE, "half-life", NULL},
                                   {ACTION_BACK, "back", NULL},
                                   {0}},
};
