/* A profile as a flame graph, coloured by how its frames ran. */
#include "index/export/export.h"
#include "index/export/flame_graph.h"

static const uint32_t type_colours[FRAME_TYPE_COUNT] = {
    [FRAME_UNTYPED] = 0xd4d4d0, [FRAME_INTERPRETED] = 0xeadf8c, [FRAME_COMPILED] = 0x93d68f,
    [FRAME_INLINED] = 0x94d5dc, [FRAME_NATIVE] = 0xeea19b,      [FRAME_KERNEL] = 0xf4b873,
};

struct profile_graph {
    struct flame_graph graph;
    const struct export_request *request;
    GString *name;
};

/* Neighbours of one type are told apart by a shade that a name always has. */
static uint32_t shade(uint32_t colour, const char *name)
{
    enum {
        SHADES = 23,
        ONE_STEP_DARKER = 0x010101
    };
    return colour - g_str_hash(name) % SHADES * ONE_STEP_DARKER;
}

static void describe(const struct flame_graph *graph, uint32_t index, struct flame_look *look)
{
    const struct profile_graph *own = (const struct profile_graph *)graph;
    const struct export_request *request = own->request;
    const struct call_node *node = &g_array_index(graph->nodes, struct call_node, index);
    enum sample_kind kind = request->profile->options.kind;
    g_autofree char *name = node->frame ? export_frame_name(request, node->frame) : g_strdup("all");
    look->name = g_string_assign(own->name, name)->str;
    look->colour = shade(type_colours[node->type], name);
    g_string_append_printf(look->details, "%s, %.2f%%",
                           spell_weight_in_full(kind, node->total).text,
                           100 * node->total / request->profile->weight);
    if (node->self > 0 && !request->is_inverted)
        g_string_append_printf(look->details, "; self %s", spell_weight(kind, node->self).text);
    if (node->type != FRAME_UNTYPED)
        g_string_append_printf(look->details, "; %s", frame_type_name(node->type));
}

static bool write_svg(const struct export_request *request, struct export_sink *sink,
                      GError **error)
{
    const struct call_tree_options options = {.is_inverted = request->is_inverted,
                                              .least_share = FLAME_GRAPH_LEAST_SHARE};
    g_autoptr(GArray) nodes = call_tree_build(request->profile, &options, request->progress);
    if (!nodes)
        return fail(error, TINE_ERROR_CANCELLED, "cancelled");
    struct flame_key legend[FRAME_TYPE_COUNT] = {0};
    for (enum frame_type type = FRAME_UNTYPED + 1; type < FRAME_TYPE_COUNT; type++)
        legend[type - 1] = (struct flame_key){frame_type_name(type), type_colours[type]};
    g_autoptr(GString) name = g_string_new(NULL);
    const struct profile_graph own = {
        {request->title, request->subtitle, legend, nodes, describe}, request, name};
    flame_graph_write(&own.graph, sink);
    return true;
}

const struct export_format svg_export = {"svg", ".svg", CHOICE_KIND | CHOICE_SHAPE,
                                         .write = write_svg};
