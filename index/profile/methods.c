#include "index/profile/methods.h"

#include "parser/id_table.h"

#include <string.h>

static void add_path(struct method_sum *sum, const struct path *path)
{
    sum->count += path->count;
    sum->weight += path->weight;
    sum->squares += path->squares;
}

static int heavier_first(double left, double right)
{
    return (left < right) - (left > right);
}

static int compare_totals(gconstpointer left, gconstpointer right)
{
    return heavier_first(((const struct method_weight *)left)->total.weight,
                         ((const struct method_weight *)right)->total.weight);
}

/* Ids depend on what was asked before, so ties go by name. */
static int compare_selves(gconstpointer left_pointer, gconstpointer right_pointer, gpointer book)
{
    const struct method_weight *left = left_pointer;
    const struct method_weight *right = right_pointer;
    int order = heavier_first(left->self.weight, right->self.weight);
    order = order ? order : compare_totals(left, right);
    return order ? order
                 : strcmp(frame_book_at(book, left->frame)->name,
                          frame_book_at(book, right->frame)->name);
}

/* What is known of a frame while the paths are added up. */
struct sighting {
    uint32_t row, path; /* both count from 1 */
};

static struct method_weight *row_of(GArray *methods, struct sighting *sighting, uint32_t frame)
{
    if (!sighting->row)
        sighting->row =
            g_array_append_vals(methods, &(struct method_weight){.frame = frame}, 1)->len;
    return &g_array_index(methods, struct method_weight, sighting->row - 1);
}

GArray *methods_compute(const struct profile *profile, struct progress *progress)
{
    g_autoptr(GArray) methods = g_array_new(false, false, sizeof(struct method_weight));
    g_autofree struct sighting *sightings = g_new0(struct sighting, profile->frame_count + 1);
    for (uint32_t number = 1; number <= profile->paths->len; number++) {
        if (progress_is_cancelled(progress))
            return NULL;
        const struct path *path = &g_array_index(profile->paths, struct path, number - 1);
        for (uint32_t place = path->stack.depth; place-- > 0;) {
            uint32_t frame = path_site(profile, path, place + (path->root != 0)).frame;
            if (sightings[frame].path == number)
                continue;
            sightings[frame].path = number;
            struct method_weight *method = row_of(methods, &sightings[frame], frame);
            add_path(&method->total, path);
            if (place + 1 == path->stack.depth)
                add_path(&method->self, path);
        }
    }
    g_array_sort_with_data(methods, compare_selves, profile->book);
    return g_steal_pointer(&methods);
}

void methods_sort_by_total(GArray *methods)
{
    g_array_sort(methods, compare_totals);
}

uint32_t method_named(const struct profile *profile, const char *name)
{
    for (uint32_t id = 1; id < profile->frame_count; id++) {
        const struct named_frame *frame = profile_frame(profile, id);
        if (frame->method == id && frame->origin != FRAME_OF_THREAD &&
            frame->origin != FRAME_OF_OBJECT && strcmp(frame->name, name) == 0)
            return id;
    }
    return 0;
}

static const struct named_frame *frame_at(const struct profile *profile, const struct path *path,
                                          uint32_t place)
{
    return profile_frame(profile, path->stack.sites[place].frame);
}

bool path_has_method(const struct profile *profile, const struct path *path, uint32_t method)
{
    for (uint32_t place = 0; place < path->stack.depth; place++)
        if (frame_at(profile, path, place)->method == method)
            return true;
    return false;
}

/* The calls in one direction. */
struct call_sites {
    GArray *calls;
    struct id_table rows; /* by method and line; they count from 1 */
    GPtrArray *last_paths;
};

static void call_sites_clear(struct call_sites *sites)
{
    id_table_clear(&sites->rows);
    g_ptr_array_unref(sites->last_paths);
}

typedef struct call_sites CallSites;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallSites, call_sites_clear)

static void add_call(struct call_sites *sites, uint32_t method, int32_t line,
                     const struct path *path)
{
    uint32_t row = id_table_get(&sites->rows, method, (uint32_t)line);
    if (!row) {
        struct call call = {.method = method, .place = line > 0 ? line : -1};
        row = g_array_append_val(sites->calls, call)->len;
        id_table_set(&sites->rows, method, (uint32_t)line, row);
        g_ptr_array_add(sites->last_paths, NULL);
    }
    if (sites->last_paths->pdata[row - 1] != path)
        g_array_index(sites->calls, struct call, row - 1).weight += path->weight;
    sites->last_paths->pdata[row - 1] = (gpointer)path;
}

static int compare_calls(gconstpointer left, gconstpointer right)
{
    return heavier_first(((const struct call *)left)->weight, ((const struct call *)right)->weight);
}

struct calls *calls_compute(const struct profile *profile, uint32_t method,
                            struct progress *progress)
{
    g_autoptr(Calls) calls = calls_new();
    g_auto(CallSites) callers = {.calls = calls->callers, .last_paths = g_ptr_array_new()};
    g_auto(CallSites) callees = {.calls = calls->callees, .last_paths = g_ptr_array_new()};
    for (unsigned i = 0; i < profile->paths->len; i++) {
        if (progress_is_cancelled(progress))
            return NULL;
        const struct path *path = &g_array_index(profile->paths, struct path, i);
        const struct named_frame *caller = NULL;
        bool is_held = false;
        for (uint32_t place = 0; place < path->stack.depth; place++) {
            const struct named_frame *callee = frame_at(profile, path, place);
            if (caller && callee->method == method)
                add_call(&callers, caller->method, caller->line, path);
            if (caller && caller->method == method)
                add_call(&callees, callee->method, caller->line, path);
            is_held |= callee->method == method;
            caller = callee;
        }
        calls->total += is_held ? path->weight : 0;
        calls->self += caller && caller->method == method ? path->weight : 0;
    }
    g_array_sort(calls->callers, compare_calls);
    g_array_sort(calls->callees, compare_calls);
    return g_steal_pointer(&calls);
}

struct calls *calls_new(void)
{
    struct calls *calls = g_new0(struct calls, 1);
    calls->callers = g_array_new(false, false, sizeof(struct call));
    calls->callees = g_array_new(false, false, sizeof(struct call));
    return calls;
}

void calls_free(struct calls *calls)
{
    g_array_unref(calls->callers);
    g_array_unref(calls->callees);
    g_free(calls);
}
