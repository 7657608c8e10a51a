#include "index/export/flame_graph.h"

#include "index/query/word_sort.h"
#include "index/resources.h"
#include "index/text/append.h"
#include "index/text/escape.h"

/* In pixels. flame_graph.js reads what it needs of these from the document. */
enum {
    PAGE_WIDTH = 1280,
    MARGIN = 12,
    GRAPH_WIDTH = PAGE_WIDTH - 2 * MARGIN,
    LEGEND_TOP = 56,
    STATUS_BASELINE = 88,
    GRAPH_TOP = 98,
    ROW_HEIGHT = 17,
    LABEL_INSET = 3,
    LABEL_BASELINE = 12,
    SWATCH_SIZE = 11
};

#define CHARACTER_WIDTH 6.7

enum {
    FEWEST_LABEL_CHARACTERS = 3,
    MOST_BOXES = 40000 /* more make a browser slow */
};

struct drawing {
    const struct flame_graph *graph;
    struct export_sink *sink;
    double total;
    double hidden_weight; /* boxes no heavier than this are left out */
    GString *details, *safe;
};

static const struct call_node *node_at(const struct drawing *drawing, uint32_t index)
{
    return &g_array_index(drawing->graph->nodes, struct call_node, index);
}

static bool is_drawn(const struct drawing *drawing, const struct call_node *node)
{
    return node->total > drawing->hidden_weight;
}

static double find_hidden_weight(const struct drawing *drawing)
{
    uint32_t count = drawing->graph->nodes->len;
    if (count <= MOST_BOXES)
        return 0;
    g_autofree uint64_t *totals = g_new(uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        totals[i] = word_of_real(node_at(drawing, i)->total);
    return real_of_word(select_word(totals, count, count - 1 - MOST_BOXES));
}

/* Takes safe text. XML cannot hold U+FFFE and U+FFFF at all. */
static void append_xml(GString *out, const char *text, const char *end)
{
    for (; text < end; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character == '<' || character == '>' || character == '&')
            append_string(out, character == '<' ? "&lt;" : character == '>' ? "&gt;" : "&amp;");
        else
            g_string_append_unichar(out, (character | 1) == 0xffff ? 0xfffd : character);
    }
}

/* Leaves the safe form of the text in drawing->safe. */
static void append_text(struct drawing *drawing, const char *text)
{
    GString *safe = g_string_truncate(drawing->safe, 0);
    append_safe_text(safe, text, strlen(text));
    append_xml(drawing->sink->text, safe->str, safe->str + safe->len);
}

static const char *without_package(const char *name)
{
    const char *end = name + strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    return end > name && end[-1] == '.' && g_ascii_isupper(*end) ? end : name;
}

/* The label for a viewer that runs no script. fit() in flame_graph.js does the same on zooming. */
static void append_label(GString *out, const char *name, double width)
{
    long room = (long)((width - 2 * LABEL_INSET) / CHARACTER_WIDTH);
    if (room < FEWEST_LABEL_CHARACTERS)
        return;
    if (g_utf8_strlen(name, -1) > room)
        name = without_package(name);
    bool is_cut = g_utf8_strlen(name, -1) > room;
    g_string_append_printf(out, "<text x=\"%d\" y=\"%d\">", LABEL_INSET, LABEL_BASELINE);
    append_xml(out, name, is_cut ? g_utf8_offset_to_pointer(name, room - 1) : name + strlen(name));
    append_string(out, is_cut ? "…</text>" : "</text>");
}

static void append_box(struct drawing *drawing, uint32_t index, double start)
{
    GString *out = drawing->sink->text;
    const struct call_node *node = node_at(drawing, index);
    struct flame_look look = {.details = g_string_truncate(drawing->details, 0)};
    drawing->graph->describe(drawing->graph, index, &look);
    double left = start / drawing->total;
    double share = node->total / drawing->total;
    g_string_append_printf(out,
                           "<g transform=\"translate(%.2f %u)\" data-box=\"%.9g %.9g %u\">"
                           "<rect width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/><title>",
                           left * GRAPH_WIDTH, node->depth * ROW_HEIGHT, left, share, node->depth,
                           share * GRAPH_WIDTH, ROW_HEIGHT - 1, look.colour);
    append_text(drawing, look.name);
    g_autofree char *name = g_strdup(drawing->safe->str);
    append_string(out, "\n");
    append_text(drawing, look.details->str);
    append_string(out, "</title>");
    append_label(out, name, share * GRAPH_WIDTH);
    append_string(out, "</g>\n");
}

static void append_boxes(struct drawing *drawing)
{
    uint32_t count = drawing->graph->nodes->len;
    g_autofree double *starts = g_new0(double, count);
    g_string_append_printf(drawing->sink->text,
                           "<g id=\"boxes\" transform=\"translate(%d %d)\" data-sizes=\"%d %d %d "
                           "%d %g %d\" data-total=\"%.17g\">\n",
                           MARGIN, GRAPH_TOP, MARGIN, ROW_HEIGHT, LABEL_INSET, LABEL_BASELINE,
                           CHARACTER_WIDTH, FEWEST_LABEL_CHARACTERS, drawing->total);
    for (uint32_t i = 0; i < count && sink_offer(drawing->sink); i++) {
        const struct call_node *node = node_at(drawing, i);
        if (!is_drawn(drawing, node))
            continue;
        append_box(drawing, i, starts[i]);
        double start = starts[i];
        for (uint32_t child = node->first_child; child < node->first_child + node->child_count;
             child++) {
            starts[child] = start;
            start += node_at(drawing, child)->total;
        }
    }
    append_string(drawing->sink->text, "</g>\n");
}

static void append_line(struct drawing *drawing, const char *attributes, double left, int baseline,
                        const char *text)
{
    g_string_append_printf(drawing->sink->text, "<text %s x=\"%.0f\" y=\"%d\">", attributes, left,
                           baseline);
    append_text(drawing, text);
    append_string(drawing->sink->text, "</text>\n");
}

static void append_legend(struct drawing *drawing)
{
    double left = MARGIN;
    for (const struct flame_key *key = drawing->graph->legend; key->meaning; key++) {
        g_string_append_printf(
            drawing->sink->text,
            "<rect x=\"%.0f\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>", left,
            LEGEND_TOP, SWATCH_SIZE, SWATCH_SIZE, key->colour);
        append_line(drawing, "class=\"note\"", left + SWATCH_SIZE + CHARACTER_WIDTH,
                    LEGEND_TOP + SWATCH_SIZE - 1, key->meaning);
        left += SWATCH_SIZE + CHARACTER_WIDTH * (double)(strlen(key->meaning) + 3);
    }
}

static char *omission_notice(const struct drawing *drawing)
{
    double widest = 0;
    for (uint32_t i = 0; i < drawing->graph->nodes->len; i++) {
        const struct call_node *node = node_at(drawing, i);
        if (node->is_pruned || !is_drawn(drawing, node))
            widest = MAX(widest, node->total);
    }
    if (drawing->total <= 0)
        return g_strdup("There are no samples to draw.");
    if (widest == 0)
        return g_strdup("");
    return g_strdup_printf("Frames of %.2g%% or less are left out, also of a search.",
                           100 * widest / drawing->total);
}

static unsigned page_height(const struct drawing *drawing)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; i < drawing->graph->nodes->len; i++)
        if (is_drawn(drawing, node_at(drawing, i)))
            depth = MAX(depth, node_at(drawing, i)->depth);
    return GRAPH_TOP + (depth + 1) * ROW_HEIGHT + MARGIN;
}

static void append_resource(GString *out, const char *element, const char *path)
{
    for (const struct resource *resource = resources; resource->path; resource++)
        if (strcmp(resource->path, path) == 0)
            g_string_append_printf(out, "<%s><![CDATA[\n%s]]></%s>\n", element, resource->text,
                                   element);
}

static void append_heading(struct drawing *drawing)
{
    enum {
        TITLE_BASELINE = 26,
        SUBTITLE_BASELINE = 45
    };
    GString *out = drawing->sink->text;
    unsigned height = page_height(drawing);
    g_string_append_printf(out,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                           "viewBox=\"0 0 %d %u\">\n",
                           PAGE_WIDTH, height, PAGE_WIDTH, height);
    append_resource(out, "style", "index/export/flame_graph.css");
    append_string(out, "<rect width=\"100%\" height=\"100%\" fill=\"#fcfcfa\"/>\n");
    append_line(drawing, "id=\"heading\"", MARGIN, TITLE_BASELINE, drawing->graph->title);
    append_line(drawing, "class=\"note\"", MARGIN, SUBTITLE_BASELINE, drawing->graph->subtitle);
    append_legend(drawing);
    g_autofree char *notice = omission_notice(drawing);
    append_line(drawing, "id=\"status\"", MARGIN, STATUS_BASELINE, notice);
}

void flame_graph_write(const struct flame_graph *graph, struct export_sink *sink)
{
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GString) safe = g_string_new(NULL);
    struct drawing drawing = {graph, sink, .details = details, .safe = safe};
    drawing.total = node_at(&drawing, 0)->total;
    drawing.hidden_weight = find_hidden_weight(&drawing);
    append_heading(&drawing);
    append_boxes(&drawing);
    append_resource(sink->text, "script", "index/export/flame_graph.js");
    append_string(sink->text, "</svg>\n");
}
