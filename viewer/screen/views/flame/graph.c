#include "viewer/screen/views/flame/graph.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/views/flame/boxes.h"
#include "viewer/screen/views/flame/names.h"

enum {
    ROWS_ABOVE_CURSOR = 2,
    LEAST_NAME_WIDTH = 3,
    COUNTED_WIDTH = 16, /* a narrower box has a bare "+" for the frames that it folds */
    WIDE_BOX = 6
};

/* The heaviest path forks where its next box has less than this share of the graph. */
#define FORK_SHARE 0.7

double graph_least_share(struct canvas canvas)
{
    return 1.0 / MAX(canvas.width, 1);
}

/* The last column is for the marks that say there is more. */
static GArray *lay_out_in(struct graph *graph, struct canvas canvas)
{
    graph->width = MAX(canvas.width - 1, 1);
    graph->height = MAX(canvas.height, 1);
    return boxes_lay_out(graph);
}

/* The box itself if nothing is drawn under it. */
static unsigned heaviest_child(const GArray *boxes, unsigned place)
{
    for (unsigned child = place + 1; child < boxes->len; child++)
        if (box_at(boxes, child)->parent == place)
            return child;
    return place;
}

static void scroll(struct graph *graph, const GArray *boxes, int row)
{
    int rows = box_at(boxes, boxes->len - 1)->row + 1;
    int margin = graph->height / 3;
    graph->top = MAX(graph->top, row + margin + 1 - graph->height);
    graph->top = MIN(graph->top, row - MIN(ROWS_ABOVE_CURSOR, margin));
    graph->top = CLAMP(graph->top, 0, MAX(rows - graph->height, 0));
}

static int readable_rows(const GArray *boxes)
{
    unsigned place = boxes->len - 1;
    while (place > 0 && box_at(boxes, place)->width < WIDE_BOX)
        place--;
    return box_at(boxes, place)->row + 1;
}

void graph_show(struct graph *graph, const GArray *nodes, uint32_t trunk_length,
                struct canvas canvas)
{
    graph->nodes = nodes;
    graph->trunk_length = trunk_length;
    g_autoptr(GArray) boxes = lay_out_in(graph, canvas);
    unsigned place = 0;
    for (unsigned child; (child = heaviest_child(boxes, place)) != place; place = child)
        if (box_at(boxes, child)->is_rest ||
            box_at(boxes, child)->width < FORK_SHARE * graph->width)
            break;
    graph->cursor = box_at(boxes, place)->last;
    graph->top = MIN(box_at(boxes, place)->row, readable_rows(boxes) - graph->height);
    graph->top = MAX(graph->top, 0);
}

static char *label(const struct graph_look *look, uint32_t folded, int width)
{
    GString *text = g_string_new(NULL);
    if (folded > 0 && width >= COUNTED_WIDTH)
        g_string_printf(text, "+%u ", folded);
    else if (folded > 0 && width > WIDE_BOX)
        g_string_assign(text, "+");
    width -= (int)text->len;
    g_autofree char *name = look->frame ? frame_short_name(look->frame, width) : g_strdup("all");
    g_string_append(text, width >= LEAST_NAME_WIDTH ? name : "");
    if (*look->note && text_width(name) + 1 + text_width(look->note) < width)
        g_string_append_printf(text, " %s", look->note);
    return g_string_free(text, false);
}

static void draw_rest(const struct graph *graph, const struct box *box, int row,
                      struct canvas canvas)
{
    const struct call_node *first = graph_node(graph, box->first);
    const struct call_node *parent = graph_node(graph, first->parent);
    unsigned count = 0;
    for (uint32_t i = 0; i < parent->child_count; i++)
        count += graph_node(graph, parent->first_child + i)->total <= first->total;
    g_autofree char *text = g_strdup_printf(" %u more ", count);
    canvas_repeat(canvas, row, box->left, box->width, ROLE_BORDER, "░");
    if ((int)strlen(text) + 2 <= box->width)
        canvas_text(canvas, row, box->left + 1, ROLE_DIM, text);
}

static void draw_box(const struct graph *graph, const struct box *box, bool has_cursor,
                     struct canvas canvas)
{
    int row = box->row - graph->top;
    mouse_offer_item(canvas_part(canvas, row, box->left, box->left + box->width), box->last,
                     has_cursor);
    if (box->is_rest && !has_cursor) {
        draw_rest(graph, box, row, canvas);
        return;
    }
    struct graph_look look = graph->look(graph, has_cursor ? graph->cursor : box->last);
    enum role role = has_cursor ? ROLE_FRAME_CURSOR : look.role;
    uint32_t folded = graph_node(graph, box->last)->depth - graph_node(graph, box->first)->depth;
    g_autofree char *text = label(&look, folded, box->width - 1);
    int left = MIN(box->left, graph->width - 1);
    canvas_text(canvas, row, left, role, has_cursor ? "▸" : look.mark ? look.mark : "▏");
    canvas_cell(canvas, row, left + 1, box->width - 1, role, text, FIT_LEFT);
}

void graph_draw(struct graph *graph, struct canvas canvas)
{
    g_autoptr(GArray) boxes = lay_out_in(graph, canvas);
    const struct box *cursor = box_at(boxes, box_of_node(graph, boxes, graph->cursor));
    scroll(graph, boxes, cursor->row);
    for (unsigned place = 0; place < boxes->len; place++) {
        const struct box *box = box_at(boxes, place);
        if (box->row >= graph->top && box->row < graph->top + graph->height && box->width > 0)
            draw_box(graph, box, false, canvas);
    }
    draw_box(graph, cursor, true, canvas);
    if (graph->top > 0)
        canvas_text(canvas, 0, graph->width, ROLE_ACCENT, "▲");
    if (box_at(boxes, boxes->len - 1)->row >= graph->top + graph->height)
        canvas_text(canvas, graph->height - 1, graph->width, ROLE_ACCENT, "▼");
}

/* The next box of the row that is at least that wide, or the same one. */
static unsigned step_sideways(const GArray *boxes, unsigned place, int step, int least_width)
{
    for (unsigned next = place + (unsigned)step;
         next < boxes->len && box_at(boxes, next)->row == box_at(boxes, place)->row;
         next += (unsigned)step)
        if (box_at(boxes, next)->width >= least_width)
            return next;
    return place;
}

static unsigned climb(const GArray *boxes, unsigned place, int rows)
{
    for (; rows > 0 && place > 0; rows--)
        place = box_at(boxes, place)->parent;
    return place;
}

static unsigned descend(const GArray *boxes, unsigned place, int rows)
{
    for (; rows > 0; rows--) {
        unsigned child = heaviest_child(boxes, place);
        if (child == place || box_at(boxes, child)->is_rest)
            break;
        place = child;
    }
    return place;
}

/* The box that names the node with the most weight of its own. */
static unsigned hottest(const struct graph *graph, const GArray *boxes)
{
    unsigned best = 0;
    for (unsigned place = 1; place < boxes->len; place++)
        if (graph_node(graph, box_at(boxes, place)->last)->self >
            graph_node(graph, box_at(boxes, best)->last)->self)
            best = place;
    return best;
}

static void step_among_siblings(struct graph *graph, uint32_t node, int step)
{
    g_autoptr(GArray) siblings = children_by_weight(graph, graph_node(graph, node)->parent);
    for (unsigned i = 0; i < siblings->len; i++)
        if (g_array_index(siblings, uint32_t, i) == node && i + (unsigned)step < siblings->len)
            graph->cursor = g_array_index(siblings, uint32_t, i + (unsigned)step);
}

static bool move(const struct graph *graph, const GArray *boxes, enum action action,
                 unsigned *place)
{
    if (action == ACTION_UP || action == ACTION_PAGE_UP)
        *place = climb(boxes, *place, action == ACTION_UP ? 1 : graph->height / 2);
    else if (action == ACTION_DOWN)
        *place = heaviest_child(boxes, *place);
    else if (action == ACTION_PAGE_DOWN || action == ACTION_LAST)
        *place = descend(boxes, *place, action == ACTION_LAST ? INT_MAX : graph->height / 2);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        *place = step_sideways(boxes, *place, action == ACTION_LEFT ? -1 : 1, 1);
    else if (action == ACTION_FAR_LEFT || action == ACTION_FAR_RIGHT)
        *place = step_sideways(boxes, *place, action == ACTION_FAR_LEFT ? -1 : 1, WIDE_BOX);
    else if (action == ACTION_FIRST || action == ACTION_LONGEST)
        *place = action == ACTION_FIRST ? 0 : hottest(graph, boxes);
    else
        return false;
    return true;
}

bool graph_act(struct graph *graph, enum action action)
{
    g_autoptr(GArray) boxes = boxes_lay_out(graph);
    unsigned place = box_of_node(graph, boxes, graph->cursor);
    const struct box *box = box_at(boxes, place);
    if (action == ACTION_POINT && mouse_item() >= 0) {
        graph->cursor = (uint32_t)mouse_item();
        return true;
    }
    if (action == ACTION_PREVIOUS_ITEM || action == ACTION_NEXT_ITEM) {
        step_among_siblings(graph, box->is_rest ? graph->cursor : box->first,
                            action == ACTION_NEXT_ITEM ? 1 : -1);
        box = box_at(boxes, box_of_node(graph, boxes, graph->cursor));
        graph->cursor = box->is_rest ? graph->cursor : box->last;
        return true;
    }
    if (!move(graph, boxes, action, &place))
        return false;
    if (box_at(boxes, place) != box)
        graph->cursor = box_at(boxes, place)->last;
    return true;
}

GArray *graph_trunk(const struct graph *graph, uint32_t node)
{
    GArray *trunk = g_array_new(false, false, sizeof(uint32_t));
    g_array_set_size(trunk, graph_node(graph, node)->depth);
    for (; node != 0; node = graph_node(graph, node)->parent)
        g_array_index(trunk, uint32_t, graph_node(graph, node)->depth - 1) =
            graph_node(graph, node)->frame;
    return trunk;
}
