#include "index/query/density.h"

#include "index/query/scan.h"

struct density {
    struct visitor visitor;
    const struct axis *axis;
    _Atomic uint64_t *counts;
};

/* The first of the selected rows from `low` on that starts in a later column than this. */
static uint32_t end_of_column(const struct axis *axis, const struct rows *rows,
                              const struct column_view *times, uint32_t low, unsigned column)
{
    for (uint32_t high = rows->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (axis_column(axis, (int64_t)column_get(times, rows_at(rows, middle))) <= column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Rows are in order of time, so a block costs a search per column, or nothing if it is in one. */
static void count_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    const struct density *density = (struct density *)visitor;
    const struct axis *axis = density->axis;
    unsigned column = axis_column(axis, block_first_ts(ref->block));
    if (column == axis_column(axis, block_last_ts(ref->block))) {
        density->counts[column] += scan_count_between(scan, ref, axis->from, axis->to);
        return;
    }
    if (!scan_block_between(scan, ref, axis->from, axis->to))
        return;
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    for (uint32_t place = 0; place < scan->rows.count;) {
        column = axis_column(axis, (int64_t)column_get(&times, rows_at(&scan->rows, place)));
        uint32_t end = end_of_column(axis, &scan->rows, &times, place + 1, column);
        density->counts[column] += end - place;
        place = end;
    }
}

uint64_t *density_compute(const struct snapshot *snapshot, const struct selection *selection,
                          const struct axis *axis, struct progress *progress)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, axis->columns);
    struct density density = {{count_block}, axis, (_Atomic uint64_t *)counts};
    return scan_in_parallel(snapshot, selection, ONE_VISITOR(&density), progress)
               ? g_steal_pointer(&counts)
               : NULL;
}
