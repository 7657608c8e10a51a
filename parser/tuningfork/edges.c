/* Sorted runs go to a scratch file, or stay in memory if that is full. */
#include "parser/tuningfork/edges.h"

#include "parser/scratch.h"

enum {
    RUN_EDGES = 1 << 17,
    BUFFER_EDGES = 512
};

struct run {
    GArray *edges; /* those that are in memory */
    unsigned next, number;
    uint64_t offset, end; /* of the others */
};

struct edge_sorter {
    GArray *unsorted; /* NULL once edges are being taken */
    GPtrArray *runs;  /* then those that have any left, with the earliest last */
    struct scratch *file;
    uint64_t file_length;
};

static GArray *edges_new(void)
{
    return g_array_new(false, false, sizeof(struct edge));
}

static void run_free(struct run *run)
{
    g_array_unref(run->edges);
    g_free(run);
}

struct edge_sorter *edge_sorter_new(void)
{
    struct edge_sorter *sorter = g_new0(struct edge_sorter, 1);
    sorter->unsorted = edges_new();
    sorter->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    return sorter;
}

void edge_sorter_free(struct edge_sorter *sorter)
{
    g_clear_pointer(&sorter->file, scratch_free);
    g_clear_pointer(&sorter->unsorted, g_array_unref);
    g_ptr_array_unref(sorter->runs);
    g_free(sorter);
}

static int compare_ticks(gconstpointer left, gconstpointer right)
{
    int64_t one = ((const struct edge *)left)->tick;
    int64_t other = ((const struct edge *)right)->tick;
    return (one > other) - (one < other);
}

static struct run *end_run(struct edge_sorter *sorter)
{
    struct run *run = g_new(struct run, 1);
    *run = (struct run){g_steal_pointer(&sorter->unsorted), .number = sorter->runs->len};
    g_array_sort(run->edges, compare_ticks);
    g_ptr_array_add(sorter->runs, run);
    return run;
}

/* Leaves the run with its first edge. */
static void spill(struct edge_sorter *sorter, struct run *run)
{
    const struct edge *edges = &g_array_index(run->edges, struct edge, 0);
    size_t size = (run->edges->len - 1) * sizeof *edges;
    sorter->file = sorter->file ? sorter->file : scratch_new(-1);
    if (!scratch_write(sorter->file, sorter->file_length, edges + 1, size))
        return;
    run->offset = sorter->file_length;
    run->end = sorter->file_length += size;
    g_autoptr(GArray) whole = run->edges;
    run->edges = g_array_append_vals(edges_new(), whole->data, 1);
}

void edge_sorter_add(struct edge_sorter *sorter, const struct edge *edge)
{
    if (sorter->unsorted->len == RUN_EDGES) {
        spill(sorter, end_run(sorter));
        sorter->unsorted = edges_new();
    }
    g_array_append_vals(sorter->unsorted, edge, 1);
}

static bool refill(const struct edge_sorter *sorter, struct run *run)
{
    size_t size = MIN((size_t)(run->end - run->offset), BUFFER_EDGES * sizeof(struct edge));
    g_array_set_size(run->edges, (unsigned)(size / sizeof(struct edge)));
    run->next = 0;
    run->offset += size;
    return size > 0 &&
           scratch_read(sorter->file, run->offset - size, run->edges->data, size) == size;
}

static const struct edge *head(const struct run *run)
{
    return &g_array_index(run->edges, struct edge, run->next);
}

static int compare_latest_first(gconstpointer left, gconstpointer right)
{
    const struct run *one = *(struct run *const *)left;
    const struct run *other = *(struct run *const *)right;
    int order = compare_ticks(head(other), head(one));
    return order ? order : (int)other->number - (int)one->number;
}

/* A feed is roughly in order of time, so a run seldom has far to go. */
static void place_last_run(GPtrArray *runs)
{
    for (gpointer *at = runs->pdata + runs->len - 1;
         at > runs->pdata && compare_latest_first(at - 1, at) > 0; at--) {
        gpointer moved = at[0];
        at[0] = at[-1];
        at[-1] = moved;
    }
}

bool edge_sorter_next(struct edge_sorter *sorter, struct edge *edge)
{
    GPtrArray *runs = sorter->runs;
    if (sorter->unsorted && sorter->unsorted->len > 0) {
        end_run(sorter);
        g_ptr_array_sort(runs, compare_latest_first);
    }
    if (runs->len == 0)
        return false;
    struct run *run = runs->pdata[runs->len - 1];
    *edge = *head(run);
    if (++run->next < run->edges->len || refill(sorter, run))
        place_last_run(runs);
    else
        g_ptr_array_remove_index(runs, runs->len - 1);
    return true;
}
