/* Methods, calls, searches, heat and boxes, against a count of the words in invented stacks. */
#include "index/profile/heat.h"
#include "index/profile/methods.h"
#include "index/profile/search.h"
#include "tests/support/sampled.h"
#include "tests/support/traces.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/flame/boxes.h"
#include "viewer/screen/views/flame/names.h"

#define MILLISECOND INT64_C(1000000)

enum {
    SEEDS = 25,
    METHODS = 5,
    LINES = 2,
    CELLS = 8,
    TRACE_MILLISECONDS = SAMPLED_SECONDS * 1000
};

static const char *const method_names[METHODS] = {"a.A.m", "a.B.m", "a.B.n", "java.util.C.p",
                                                  "D.q"};

struct world {
    GRand *random;
    GStringChunk *texts;
    GArray *selected; /* struct spelled_sample */
    struct test_trace *trace;
    struct selection selection;
    struct profile *profile;
};

/* Stacks mostly grow out of the one before, which makes trunks, runs and recursion. */
static const char *invent_stack(struct world *world, GString *stack)
{
    for (int cuts = g_rand_int_range(world->random, 0, 6); cuts > 0 && strchr(stack->str, ' ');
         cuts--)
        g_string_truncate(stack, (gsize)(strrchr(stack->str, ' ') - stack->str));
    if (g_rand_int_range(world->random, 0, 20) == 0)
        g_string_truncate(stack, 0);
    for (int more = g_rand_int_range(world->random, stack->len == 0, 7); more > 0; more--)
        g_string_append_printf(stack, "%s%s:%d", stack->len ? " " : "",
                               method_names[g_rand_int_range(world->random, 0, METHODS)],
                               g_rand_int_range(world->random, 1, LINES + 1));
    return g_string_chunk_insert(world->texts, stack->str);
}

static struct world world_new(uint32_t seed)
{
    struct world world = {g_rand_new_with_seed(seed), g_string_chunk_new(0),
                          g_array_new(false, false, sizeof(struct spelled_sample)),
                          .selection = SELECT_ALL};
    int64_t from = g_rand_int_range(world.random, 0, TRACE_MILLISECONDS / 2) * MILLISECOND;
    world.selection.from = SAMPLED_START + from;
    world.selection.to = world.selection.from + TRACE_MILLISECONDS / 2 * MILLISECOND;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct spelled_sample));
    g_autoptr(GString) stack = g_string_new(NULL);
    for (int count = g_rand_int_range(world.random, 20, 300); count > 0; count--) {
        struct spelled_sample sample = {
            g_rand_int_range(world.random, 0, TRACE_MILLISECONDS / 25) * MILLISECOND * 25,
            g_rand_boolean(world.random) ? "one" : "two", invent_stack(&world, stack)};
        g_array_append_val(all, sample);
        if (sample.offset >= from && SAMPLED_START + sample.offset < world.selection.to)
            g_array_append_val(world.selected, sample);
    }
    world.trace = test_trace_open(write_samples(all));
    struct profile_options options = {.roots = seed % 2 ? ROOTS_BY_THREAD : ROOTS_NONE};
    world.profile = profile_compute(world.trace->snapshot, &world.selection, &options, NULL, NULL);
    return world;
}

static void world_clear(struct world *world)
{
    profile_free(world->profile);
    test_trace_close(world->trace);
    g_array_unref(world->selected);
    g_string_chunk_free(world->texts);
    g_rand_free(world->random);
}

typedef struct world World;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(World, world_clear)

/* The selected samples from `from` to `to` whose stack matches the glob. */
static double count_between(const struct world *world, const char *glob, int64_t from, int64_t to)
{
    double count = 0;
    for (unsigned i = 0; i < world->selected->len; i++) {
        const struct spelled_sample *sample =
            &g_array_index(world->selected, struct spelled_sample, i);
        int64_t ts = SAMPLED_START + sample->offset;
        count += ts >= from && ts < to && g_pattern_match_simple(glob, sample->stack);
    }
    return count;
}

G_GNUC_PRINTF(2, 3)
static double count(const struct world *world, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *glob = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return count_between(world, glob, INT64_MIN, INT64_MAX);
}

static void check_methods(const struct world *world)
{
    g_autoptr(GArray) methods = methods_compute(world->profile, NULL);
    unsigned present = 0;
    for (unsigned i = 0; i < METHODS; i++)
        present += count(world, "*%s:*", method_names[i]) > 0;
    g_assert_cmpuint(methods->len, ==, present);
    double last_self = G_MAXDOUBLE;
    for (unsigned i = 0; i < methods->len; i++) {
        const struct method_weight *method = &g_array_index(methods, struct method_weight, i);
        const char *name = profile_frame(world->profile, method->frame)->name;
        g_assert_cmpfloat(method->self.weight, ==, count(world, "*%s:?", name));
        g_assert_cmpfloat(method->total.weight, ==, count(world, "*%s:*", name));
        g_assert_cmpfloat(method->self.weight, <=, last_self);
        last_self = method->self.weight;
    }
}

static double weight_of_call(const struct world *world, const GArray *calls, const char *other,
                             int line)
{
    for (unsigned i = 0; i < calls->len; i++) {
        const struct call *call = &g_array_index(calls, struct call, i);
        if (call->place == line &&
            strcmp(profile_frame(world->profile, call->method)->name, other) == 0)
            return call->weight;
    }
    return 0;
}

static void check_calls(const struct world *world, const char *name)
{
    g_autoptr(Calls) calls =
        calls_compute(world->profile, method_named(world->profile, name), NULL);
    g_assert_cmpfloat(calls->self, ==, count(world, "*%s:?", name));
    g_assert_cmpfloat(calls->total, ==, count(world, "*%s:*", name));
    for (int site = 0; site < METHODS * LINES; site++) {
        const char *other = method_names[site / LINES];
        int line = site % LINES + 1;
        g_assert_cmpfloat(weight_of_call(world, calls->callers, other, line), ==,
                          count(world, "*%s:%d %s:*", other, line, name));
        g_assert_cmpfloat(weight_of_call(world, calls->callees, other, line), ==,
                          count(world, "*%s:%d %s:*", name, line, other));
    }
}

static void check_heat(const struct world *world, const char *name)
{
    struct heat_options options = {
        SAMPLE_CPU,     SAMPLED_START + 1000 * MILLISECOND,           750 * MILLISECOND, CELLS,
        world->profile, name ? method_named(world->profile, name) : 0};
    g_autofree double *cells =
        heat_compute(world->trace->snapshot, &world->selection, &options, NULL);
    g_autofree char *glob = options.method ? g_strconcat("*", name, ":*", NULL) : g_strdup("*");
    for (int64_t cell = 0; cell < CELLS; cell++) {
        int64_t from = options.from + cell * options.cell_length;
        g_assert_cmpfloat(cells[cell], ==,
                          count_between(world, glob, from, from + options.cell_length));
    }
}

/* A hit weighs what a tree that is zoomed into it weighs. */
static void check_hit(const struct profile *profile, const struct search_hit *hit, bool is_inverted)
{
    g_autofree const char **names = g_new0(const char *, hit->depth + 1);
    for (uint32_t level = 0; level < hit->depth; level++)
        names[level] =
            profile_frame(profile, path_tree_site(profile, hit->path, level, is_inverted).frame)
                ->name;
    g_autoptr(GArray) trunk = search_trunk(profile, (char *const *)names, is_inverted);
    g_assert_cmpuint(trunk->len, ==, hit->depth);
    struct call_tree_options options = {is_inverted, &g_array_index(trunk, uint32_t, 0), trunk->len,
                                        1};
    g_autoptr(GArray) nodes = call_tree_build(profile, &options, NULL);
    g_assert_cmpfloat(g_array_index(nodes, struct call_node, 0).total, ==, hit->weight);
}

static void check_search(const struct world *world, const char *text, const char *glob)
{
    bool is_inverted = g_rand_boolean(world->random);
    g_autoptr(Pattern) pattern = search_compile(text, NULL, NULL);
    g_autoptr(Search) search = search_run(world->profile, pattern, is_inverted, NULL);
    g_assert_cmpfloat(search->weight, ==, count(world, "%s", glob));
    for (unsigned i = 0; i < search->hits->len; i++)
        check_hit(world->profile, &g_array_index(search->hits, struct search_hit, i), is_inverted);
}

static void check_figures(uint32_t seed)
{
    g_auto(World) world = world_new(seed);
    check_methods(&world);
    check_heat(&world, NULL);
    for (unsigned i = 0; i < METHODS; i++) {
        check_calls(&world, method_names[i]);
        check_heat(&world, method_names[i]);
    }
    check_search(&world, "A.b.", "*a.B.*");
    check_search(&world, "\\.m$", "*.m:*");
}

static struct graph_look pin_some(G_GNUC_UNUSED const struct graph *graph, uint32_t node)
{
    return (struct graph_look){.is_pinned = node % 7 == 0};
}

static void check_box(const struct graph *graph, const GArray *boxes, unsigned place)
{
    const struct box *box = box_at(boxes, place);
    const struct box *parent = box_at(boxes, box->parent);
    const struct box *before = box_at(boxes, place - 1);
    g_assert_cmpint(box->row, ==, parent->row + 1);
    g_assert_cmpuint(graph_node(graph, box->first)->parent, ==, parent->last);
    g_assert_cmpint(box->left, >=,
                    before->row == box->row ? before->left + before->width : parent->left);
    g_assert_cmpint(box->left + box->width, <=, parent->left + parent->width);
    if (box->is_rest)
        return;
    double columns =
        graph_node(graph, box->first)->total / graph_node(graph, 0)->total * graph->width;
    g_assert_cmpfloat_with_epsilon(box->width, columns, 1.001);
    for (uint32_t node = box->last; node != box->first;) {
        node = graph_node(graph, node)->parent;
        g_assert_false(pin_some(graph, node).is_pinned);
    }
}

static void check_boxes(uint32_t seed)
{
    g_auto(World) world = world_new(seed);
    struct canvas canvas = {.width = g_rand_int_range(world.random, 20, 200),
                            .height = g_rand_int_range(world.random, 3, 30)};
    struct call_tree_options options = {.least_share = graph_least_share(canvas)};
    g_autoptr(GArray) nodes = call_tree_build(world.profile, &options, NULL);
    struct graph graph = {.look = pin_some};
    graph_show(&graph, nodes, 0, canvas);
    g_autoptr(GArray) boxes = boxes_lay_out(&graph);
    for (unsigned place = 1; place < boxes->len; place++)
        check_box(&graph, boxes, place);
    /* Folding hides nothing that is worth a column. */
    for (uint32_t node = 0; node < nodes->len; node++)
        if (graph_node(&graph, node)->total * graph.width > graph_node(&graph, 0)->total * 1.001) {
            const struct box *box = box_at(boxes, box_of_node(&graph, boxes, node));
            g_assert_false(box->is_rest);
            g_assert_cmpuint(graph_node(&graph, box->last)->depth, >=,
                             graph_node(&graph, node)->depth);
        }
}

static void figures_agree_with_the_model(void)
{
    test_each_seed(SEEDS, check_figures);
}

static void boxes_nest_and_lose_nothing(void)
{
    test_each_seed(SEEDS, check_boxes);
}

static void names_shorten_by_steps(void)
{
    static const struct {
        const char *class, *rest;
        int width;
        const char *expected;
    } cases[] = {
        {"java.util.HashMap$TreeNode", ".find:612", 60, "HashMap$TreeNode.find:612"},
        {"java.util.HashMap$TreeNode", ".find", 15, "TreeNode.find"},
        {"java.util.HashMap$TreeNode", ".find", 10, "TreeN…find"},
        {"java.util.HashMap$TreeNode", ".find", 6, "find"},
        {"java.util.HashMap", ".computeIfAbsent", 8, "compute…"},
        {"shop.Till$$Lambda.0x00007f3c.123", ".run", 40, "Till$$Lambda.run"},
        {"libjvm.so", ".Closure<G1, (int)1>::do_oop(oop*)", 40, "Closure::do_oop"},
        {"libc.so.6", ".write", 40, "write"},
        {"shop.\x1b[2J", ".注文注文", 7, "注文注…"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat(cases[i].class, cases[i].rest, NULL);
        struct named_frame frame = {name, (uint32_t)strlen(cases[i].class),
                                    .origin = FRAME_OF_PLATFORM};
        g_autofree char *expected = frame_short_name(&frame, cases[i].width);
        g_assert_cmpstr(expected, ==, cases[i].expected);
        for (int width = 0; width < 40; width++) {
            g_autofree char *shortened = frame_short_name(&frame, width);
            g_assert_null(strchr(shortened, '\x1b'));
            g_assert_cmpint(text_width(shortened), <=, width);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/flame/figures", figures_agree_with_the_model);
    g_test_add_func("/flame/boxes", boxes_nest_and_lose_nothing);
    g_test_add_func("/flame/names", names_shorten_by_steps);
    return g_test_run();
}
