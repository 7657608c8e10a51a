#include "viewer/screen/overlays/comparison/panel.h"

#include "index/compare/wording.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/chrome.h"
#include "viewer/screen/mouse.h"

#include <math.h>

enum {
    HEADING_ROWS = 1,
    GRAPH_CARD_ROWS = 2,
    TABLE_CARD_ROWS = 5,
    VERDICT_WIDTH = 7,
    KIND_WIDTH = 10,
    FIGURE_WIDTH = 11,
    GROWTH_WIDTH = 7,
    WIDEST_TITLE = 90
};

struct canvas panel_graph_canvas(const struct app *app)
{
    struct canvas canvas = app->body;
    canvas_take_top(&canvas, HEADING_ROWS);
    canvas_take_bottom(&canvas, GRAPH_CARD_ROWS);
    return canvas;
}

struct graph_look panel_look(const struct graph *graph, uint32_t node)
{
    const struct difference_tree *tree = ((const struct difference_graph *)graph)->tree;
    const struct node_difference *difference = &tree->differences[node];
    const struct call_node *call = graph_node(graph, node);
    struct graph_look look = {.frame = node ? frame_book_at(tree->book, call->frame) : NULL,
                              .role = ROLE_FRAME};
    if (difference->change == 0)
        return look;
    look.role = difference->change > 0 ? ROLE_FRAME_GROWTH : ROLE_FRAME_SHRINKAGE;
    look.mark = difference->change > 0 ? "+" : "-";
    look.is_pinned = difference->is_blamed;
    g_strlcpy(look.note, spell_growth(difference->figures).text, sizeof look.note);
    return look;
}

static void draw_graph(struct panel *panel, const struct app *app)
{
    const struct difference_tree *tree = panel->drawn.tree;
    struct canvas canvas = app->body;
    g_autofree char *title =
        g_strdup_printf("%s: widths of %s; + more, - less in the selection",
                        sample_kinds[panel->kind].title, panel_labels[panel->side]);
    canvas_rule(canvas, 0, title);
    if (!tree)
        return;
    struct graph *graph = &panel->drawn.graph;
    graph_draw(graph, panel_graph_canvas(app));
    struct canvas card = canvas_take_bottom(&canvas, GRAPH_CARD_ROWS);
    const struct named_frame *frame = panel_look(graph, graph->cursor).frame;
    g_autofree char *figures = difference_describe(tree, graph->cursor);
    canvas_cell(card, 0, 1, card.width - 2, ROLE_STRONG, frame ? frame->name : "all", FIT_KEEP_END);
    canvas_printf(card, 1, 1, ROLE_TEXT, "From the rest to the selection: %s", figures);
}

/* `cells` are the verdict, the kind, the title, both figures and the growth. */
static void draw_row(struct canvas canvas, int row, enum role role, const char *const *cells)
{
    int fixed = VERDICT_WIDTH + KIND_WIDTH + 2 * FIGURE_WIDTH + GROWTH_WIDTH;
    const int widths[] = {VERDICT_WIDTH, KIND_WIDTH,   MIN(canvas.width - fixed - 7, WIDEST_TITLE),
                          FIGURE_WIDTH,  FIGURE_WIDTH, GROWTH_WIDTH};
    static const enum fit fits[] = {FIT_LEFT,  FIT_LEFT,  FIT_KEEP_END,
                                    FIT_RIGHT, FIT_RIGHT, FIT_RIGHT};
    int column = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(widths); column += widths[i++] + 1)
        canvas_cell(canvas, row, column, widths[i], role, cells[i], fits[i]);
}

static void draw_change(struct canvas canvas, int row, const struct change *change)
{
    g_autofree char *title = change_title(change);
    g_autofree char *before = change_value(change, BEFORE);
    g_autofree char *after = change_value(change, AFTER);
    struct spelling growth = spell_growth(change->figures);
    enum role role = change->verdict == VERDICT_MORE   ? ROLE_GROWTH
                     : change->verdict == VERDICT_LESS ? ROLE_SHRINKAGE
                     : change->verdict < VERDICT_NOISE ? ROLE_TEXT
                                                       : ROLE_DIM;
    const char *verdict = change->verdict == VERDICT_UNTESTED ? "" : verdict_names[change->verdict];
    draw_row(canvas, row, role,
             (const char *[]){verdict, measure_name(change->measure), title, before, after,
                              growth.text});
}

static void draw_card(struct canvas canvas, const struct change *change)
{
    g_autofree char *title = change_title(change);
    canvas_rule(canvas_take_top(&canvas, 1), 0, NULL);
    canvas_take_left(&canvas, 1);
    canvas_cell(canvas, 0, 0, canvas.width, ROLE_STRONG, title, FIT_KEEP_END);
    const char *const labels[] = {"  in ", "  called by "}, *const names[] = {change->leaf,
                                                                              change->caller};
    int row = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!names[i])
            continue;
        int column = canvas_text(canvas, row, 0, ROLE_DIM, labels[i]);
        canvas_cell(canvas, row++, column, canvas.width - column, ROLE_TEXT, names[i],
                    FIT_KEEP_END);
    }
    canvas_paragraph(canvas, row, ROLE_DIM, verdict_meaning(change->verdict));
}

static void draw_headline(const struct panel *panel, struct canvas canvas)
{
    const struct comparison *comparison = panel->comparison;
    g_autofree char *headline = comparison_headline(comparison);
    int column = canvas_text(canvas, 0, 1, ROLE_STRONG, headline);
    if (panel->is_partial)
        column = canvas_text(canvas, 0, column, ROLE_WARNING, " Only what was indexed by then.");
    if (comparison->notes->len > 0)
        canvas_text(canvas, 0, column, ROLE_WARNING,
                    with_keys(" {notices} says what was left out."));
}

static void explain_emptiness(const struct panel *panel, struct canvas canvas)
{
    g_autoptr(GString) text =
        g_string_new("The selection and the rest have no samples or pauses that can be compared. ");
    const GPtrArray *notes = panel->comparison->notes;
    for (unsigned i = 0; i < notes->len; i++)
        g_string_append_printf(text, "%s ", (const char *)notes->pdata[i]);
    g_string_append(text, notes->len > 0 ? "" : sample_kinds[SAMPLE_CPU].remedy);
    canvas_notice(canvas, text->str);
}

static void draw_table(struct panel *panel, struct canvas canvas)
{
    const GArray *changes = panel->comparison->changes;
    draw_headline(panel, canvas_take_top(&canvas, 1));
    if (changes->len == 0) {
        if (!panel->comparison->compared)
            explain_emptiness(panel, canvas);
        return;
    }
    draw_row(canvas_take_top(&canvas, 1), 0, ROLE_HEADING,
             (const char *[]){"", "kind", "what", "the rest", "selection", "change"});
    struct canvas card = canvas_take_bottom(&canvas, MIN(TABLE_CARD_ROWS, canvas.height / 2));
    panel->list_height = canvas.height;
    list_fit(&panel->list, changes->len, canvas.height);
    for (int row = 0; row < canvas.height && panel->list.top + row < changes->len; row++)
        draw_change(canvas, row, &g_array_index(changes, struct change, panel->list.top + row));
    int cursor = (int)(panel->list.row - panel->list.top);
    mouse_offer_rows(canvas, changes->len - panel->list.top, cursor);
    canvas_text(canvas, cursor, 0, ROLE_TEXT, ">");
    canvas_restyle(canvas, cursor, 0, canvas.width, ROLE_CURSOR);
    draw_card(card, panel_change(panel));
}

static char *table_title(const struct panel *panel)
{
    if (panel->contrast == CONTRAST_ROWS)
        return g_strdup("What is selected against all else, by share");
    if (!panel->comparison)
        return g_strdup("The selected range against the rest");
    return g_strdup_printf("The selected %s against the other %s",
                           spell_span(panel->comparison->lengths[AFTER]).text,
                           spell_span(panel->comparison->lengths[BEFORE]).text);
}

const struct hint *panel_hints(const struct overlay *overlay)
{
    static const struct hint table_hints[] = {{ACTION_OPEN, "flame graph", NULL},
                                              {ACTION_COPY, "copy", NULL},
                                              {ACTION_BACK, "close", NULL},
                                              {0}};
    static const struct hint graph_hints[] = {
        {ACTION_OPEN, "zoom", NULL},           {ACTION_SAMPLE_KIND, "kind", NULL},
        {ACTION_INVERT, "other widths", NULL}, {ACTION_NEXT_PANE, "table", "[/]"},
        {ACTION_BACK, "back", NULL},           {0}};
    return ((const struct panel *)overlay)->shows_graph ? graph_hints : table_hints;
}

void panel_draw(struct overlay *overlay, const struct app *app, struct canvas screen)
{
    struct panel *panel = (struct panel *)overlay;
    struct canvas canvas = app->body;
    canvas_clear(canvas);
    chrome_draw_hints(app, screen, panel_hints(overlay));
    if (panel->shows_graph) {
        draw_graph(panel, app);
        return;
    }
    g_autofree char *title = table_title(panel);
    canvas_rule(canvas_take_top(&canvas, HEADING_ROWS), 0, title);
    if (panel->comparison)
        draw_table(panel, canvas);
    else
        canvas_notice(canvas, "Comparing…");
}
