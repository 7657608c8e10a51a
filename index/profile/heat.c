#include "index/profile/heat.h"

#include "index/profile/methods.h"
#include "index/workers.h"
#include "parser/id_table.h"

struct heater {
    struct visitor visitor;
    const struct heat_options *options;
    const struct sampling *sampling;
    const struct id_table *stacks; /* those that count, if there is a method */
    double *cells;
    int64_t weights[BLOCK_ROWS];
};

static void add_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct heater *heater = (struct heater *)visitor;
    const struct heat_options *options = heater->options;
    if (!sampling_scan(heater->sampling, scan, ref, heater->weights))
        return;
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    g_auto(ColumnView) stacks = column_open(ref, ref->block, COLUMN_STACK);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        uint32_t row = rows_at(&scan->rows, place);
        uint64_t cell =
            (column_get(&times, row) - (uint64_t)options->from) / (uint64_t)options->cell_length;
        if (cell < options->cell_count &&
            (!options->method || id_table_get(heater->stacks, column_get(&stacks, row), 0)))
            heater->cells[cell] += (double)heater->weights[place];
    }
}

static struct id_table stacks_with_method(const struct profile *profile, uint32_t method)
{
    struct id_table stacks = {0};
    for (unsigned i = 0; method && i < profile->paths->len; i++) {
        const struct path *path = &g_array_index(profile->paths, struct path, i);
        if (path_has_method(profile, path, method))
            id_table_set(&stacks, path->stack_id, 0, true);
    }
    return stacks;
}

double *heat_compute(const struct snapshot *snapshot, const struct selection *selection,
                     const struct heat_options *options, struct progress *progress)
{
    g_autoptr(Sampling) sampling = sampling_new(snapshot, selection, options->kind);
    g_auto(IdTable) stacks = stacks_with_method(options->profile, options->method);
    size_t count = options->cell_count;
    g_autofree double *cells = g_new0(double, count *MOST_WORKERS);
    g_autofree struct heater *heaters = g_new0(struct heater, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        heaters[i].visitor.visit = add_block;
        heaters[i].options = options;
        heaters[i].sampling = sampling;
        heaters[i].stacks = &stacks;
        heaters[i].cells = cells + i * count;
    }
    if (!scan_in_parallel(snapshot, selection, EACH_VISITOR(heaters), progress))
        return NULL;
    for (size_t i = count; i < count * MOST_WORKERS; i++)
        cells[i % count] += cells[i];
    return g_steal_pointer(&cells);
}

struct cell_run heat_spike(const double *weights, unsigned count, unsigned cell)
{
    double mean = 0;
    for (unsigned i = 0; i < count; i++)
        mean += weights[i] / count;
    double edge = (weights[cell] + mean) / 2;
    struct cell_run run = {cell, cell};
    if (weights[cell] <= mean)
        return run;
    while (run.first > 0 && weights[run.first - 1] > edge)
        run.first--;
    while (run.last + 1 < count && weights[run.last + 1] > edge)
        run.last++;
    return run;
}
