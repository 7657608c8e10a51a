#include "viewer/screen/overlays/comparison.h"

#include "index/compare/wording.h"
#include "viewer/output/change_rows.h"
#include "viewer/screen/overlays/comparison/panel.h"
#include "viewer/screen/widgets/pager.h"

const char *const panel_labels[SIDES] = {"the rest", "the selection"};

struct compare_job {
    struct job job;
    struct panel *panel;
    enum contrast contrast;
    struct comparison *comparison;
};

struct tree_job {
    struct job job;
    struct panel *panel;
    struct comparison *comparison;
    enum sample_kind kind;
    enum side side;
    GArray *trunk;
    double least_share;
    struct difference_tree *tree;
};

const struct change *panel_change(const struct panel *panel)
{
    const GArray *changes = panel->comparison ? panel->comparison->changes : NULL;
    return changes && changes->len > 0 ? &g_array_index(changes, struct change, panel->list.row)
                                       : NULL;
}

static struct comparison *compare_with_rest(const struct snapshot *snapshot,
                                            const struct selection *selection,
                                            enum contrast contrast, struct progress *progress)
{
    return comparison_new(&(struct comparison_query){contrast,
                                                     {snapshot, snapshot},
                                                     {*selection, *selection},
                                                     {panel_labels[BEFORE], panel_labels[AFTER]},
                                                     .progress = progress});
}

static void compare(struct job *base)
{
    struct compare_job *job = (struct compare_job *)base;
    job->comparison =
        compare_with_rest(base->snapshot, &base->selection, job->contrast, &base->progress);
}

static void take_comparison(struct job *base, G_GNUC_UNUSED struct app *app)
{
    struct compare_job *job = (struct compare_job *)base;
    job->panel->comparison = job->comparison;
}

static void compare_job_clear(struct job *job)
{
    g_clear_pointer(&((struct compare_job *)job)->comparison, comparison_unref);
}

static void build_tree(struct job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    struct call_tree_options options = {.trunk = (const uint32_t *)job->trunk->data,
                                        .trunk_length = job->trunk->len,
                                        .least_share = job->least_share};
    job->tree =
        difference_tree_new(job->comparison, job->kind, job->side, &options, &base->progress);
}

/* The widest node of that name, or 0. */
static uint32_t find_node(const struct difference_tree *tree, const char *name)
{
    const struct call_node *nodes = (const struct call_node *)tree->nodes->data;
    uint32_t widest = 0;
    for (uint32_t node = 1; node < tree->nodes->len; node++)
        if (strcmp(frame_book_at(tree->book, nodes[node].frame)->name, name) == 0 &&
            (!widest || nodes[node].total > nodes[widest].total))
            widest = node;
    return widest;
}

static void take_tree(struct job *base, struct app *app)
{
    struct tree_job *job = (struct tree_job *)base;
    struct panel *panel = job->panel;
    panel->drawn.tree = job->tree;
    panel->side = job->tree->side;
    graph_show(&panel->drawn.graph, job->tree->nodes, job->trunk->len, panel_graph_canvas(app));
    uint32_t sought = panel->sought ? find_node(job->tree, panel->sought) : 0;
    if (sought)
        panel->drawn.graph.cursor = sought;
    panel->sought = NULL;
}

static void tree_job_clear(struct job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    g_clear_pointer(&job->tree, difference_tree_free);
    g_array_unref(job->trunk);
    comparison_unref(job->comparison);
}

static void ask_for_tree(struct panel *panel, struct app *app)
{
    /* Finer than can be drawn, so that the tree still serves if the window grows. */
    enum {
        SPARE_DETAIL = 4
    };
    static const struct job_ops ops = {build_tree, take_tree, tree_job_clear};
    struct tree_job *job = g_new(struct tree_job, 1);
    GPtrArray *zooms = panel->zooms;
    *job = (struct tree_job){.panel = panel,
                             .comparison = comparison_ref(panel->comparison),
                             .kind = panel->kind,
                             .side = panel->side,
                             .trunk = zooms->len > 0 ? g_array_ref(zooms->pdata[zooms->len - 1])
                                                     : g_array_new(false, false, sizeof(uint32_t)),
                             .least_share = graph_least_share(app->body) / SPARE_DETAIL};
    panel->drawn.tree = NULL;
    slot_ask(&panel->building, app, &job->job, &ops);
}

/* Shows the first kind from `first` on that has a graph. */
static void show_graph(struct panel *panel, struct app *app, unsigned first, enum side side)
{
    for (unsigned step = 0; step < SAMPLE_KIND_COUNT; step++) {
        enum sample_kind kind = (first + step) % SAMPLE_KIND_COUNT;
        if (!comparison_has_stacks(panel->comparison, kind))
            continue;
        panel->shows_graph = true;
        panel->kind = kind;
        panel->side = side;
        g_ptr_array_set_size(panel->zooms, 0);
        ask_for_tree(panel, app);
        return;
    }
    app_say(app, ROLE_WARNING, "There are no stacks to draw. %s", sample_kinds[SAMPLE_CPU].remedy);
}

static void show_change_in_graph(struct panel *panel, struct app *app)
{
    const struct change *change = panel_change(panel);
    bool is_of_samples = change && change->measure < SAMPLE_KIND_COUNT;
    panel->sought = change && change->subject == SUBJECT_METHOD ? change->name : NULL;
    show_graph(panel, app, is_of_samples ? change->measure : 0,
               change && change->verdict == VERDICT_LESS ? BEFORE : AFTER);
}

static void copy_changes(const struct panel *panel, struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < panel->comparison->changes->len; i++) {
        const struct change *change = &g_array_index(panel->comparison->changes, struct change, i);
        g_autofree char *sentence = change_sentence(change);
        g_string_append_printf(text, "%-8s  %s\n", verdict_names[change->verdict], sentence);
    }
    app_copy(app, text->str);
}

static void show_notes(const struct panel *panel, struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < panel->comparison->notes->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)panel->comparison->notes->pdata[i]);
    if (text->len > 0)
        pager_open(app, "What was left out", text->str);
    else
        app_say(app, ROLE_TEXT, "Nothing was left out.");
}

static bool act_on_table(struct panel *panel, struct app *app, enum action action)
{
    if (action == ACTION_OPEN || action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        show_change_in_graph(panel, app);
    else if (action == ACTION_NOTICES)
        show_notes(panel, app);
    else
        return list_act(&panel->list, action, panel->comparison->changes->len, panel->list_height);
    return true;
}

static void zoom_in(struct panel *panel, struct app *app)
{
    const struct graph *graph = &panel->drawn.graph;
    if (graph_node(graph, graph->cursor)->depth == graph->trunk_length)
        return;
    g_ptr_array_add(panel->zooms, graph_trunk(graph, graph->cursor));
    ask_for_tree(panel, app);
}

static bool act_on_graph(struct panel *panel, struct app *app, enum action action)
{
    if (action == ACTION_BACK && panel->zooms->len > 0) {
        g_ptr_array_set_size(panel->zooms, (int)panel->zooms->len - 1);
        ask_for_tree(panel, app);
    } else if (action == ACTION_BACK || action == ACTION_NEXT_PANE ||
               action == ACTION_PREVIOUS_PANE) {
        panel->shows_graph = false;
    } else if (action == ACTION_SAMPLE_KIND) {
        show_graph(panel, app, panel->kind + 1, AFTER);
    } else if (action == ACTION_INVERT) {
        show_graph(panel, app, panel->kind, other_side(panel->side));
    } else if (action == ACTION_OPEN && panel->drawn.tree) {
        zoom_in(panel, app);
    } else if (action == ACTION_EVERY_FRAME) {
        panel->drawn.graph.shows_every_frame = !panel->drawn.graph.shows_every_frame;
    } else {
        return panel->drawn.tree && graph_act(&panel->drawn.graph, action);
    }
    return true;
}

static bool act(struct overlay *overlay, struct app *app, enum action action)
{
    struct panel *panel = (struct panel *)overlay;
    if (panel->comparison &&
        (panel->shows_graph ? act_on_graph(panel, app, action) : act_on_table(panel, app, action)))
        return true;
    if (action == ACTION_COPY && panel->comparison)
        copy_changes(panel, app);
    else if (action == ACTION_BACK || action == ACTION_COMPARE)
        app_close_overlay(app, overlay);
    else
        return cover_pass_on(overlay, app, action);
    return true;
}

static void save(G_GNUC_UNUSED const struct overlay *overlay, GKeyFile *state)
{
    g_key_file_set_string(state, VIEW_STATE, STATE_COVER, comparison_cover.name);
}

static void clear(struct overlay *overlay)
{
    struct panel *panel = (struct panel *)overlay;
    slot_clear(&panel->building);
    slot_clear(&panel->comparing);
    g_ptr_array_unref(panel->zooms);
}

void comparison_open(struct app *app)
{
    static const struct overlay_ops ops = {.draw = panel_draw,
                                           .key = cover_take_key,
                                           .act = act,
                                           .save = save,
                                           .hints = panel_hints,
                                           .clear = clear};
    static const struct job_ops job_ops = {compare, take_comparison, compare_job_clear};
    if (!app->focus.is_zoomed && !app->focus.filter && !app->focus.feedlets) {
        app_say(app, ROLE_WARNING, "%s",
                with_keys("Select something first: a range ({select-range}), a filter ({filter}) "
                          "or threads ({choose-thread})."));
        return;
    }
    struct panel *panel = g_new0(struct panel, 1);
    panel->contrast = app->focus.is_zoomed ? CONTRAST_RANGE : CONTRAST_ROWS;
    panel->is_partial = app->indexer != NULL;
    panel->zooms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    panel->drawn.graph.look = panel_look;
    app_open_overlay(app, &panel->overlay, &ops);
    struct compare_job *job = g_new0(struct compare_job, 1);
    job->panel = panel;
    job->contrast = panel->contrast;
    slot_ask(&panel->comparing, app, &job->job, &job_ops);
}

static void restore(struct app *app, G_GNUC_UNUSED GKeyFile *state)
{
    comparison_open(app);
}

static bool tabulate(const struct tabulation *table, GError **error)
{
    const struct selection *selection = table->selection;
    bool has_range = selection->from > INT64_MIN || selection->to < INT64_MAX;
    if (!has_range && !selection->filter && !selection->feedlets)
        return fail(error, TINE_ERROR_USAGE, "a comparison needs --from, --to or --filter");
    g_autoptr(Comparison) comparison = compare_with_rest(
        table->snapshot, selection, has_range ? CONTRAST_RANGE : CONTRAST_ROWS, table->progress);
    changes_write_rows(table->result, comparison);
    return true;
}

const struct cover comparison_cover = {"comparison", restore, tabulate};
