#include "viewer/screen/views/threads/tabulate.h"

#include "viewer/screen/views/lanes/lane_list.h"

static void add_thread(const struct tabulation *table, const struct lane *lane)
{
    const struct feedlet *feedlet =
        lane->feedlet ? snapshot_feedlet(table->snapshot, lane->feedlet) : NULL;
    g_autofree char *label = lane_label(table->snapshot, lane);
    struct sql_cell cells[LANE_ORDER_COUNT] = {text_cell(label),
                                               text_cell(feedlet ? feedlet->pool : NULL)};
    for (enum lane_order figure = LANES_BY_EVENTS; figure < LANE_ORDER_COUNT; figure++)
        cells[figure] = integer_cell(thread_figure(lane->total, figure));
    result_add_row(table->result, cells);
}

bool threads_tabulate(const struct tabulation *table, G_GNUC_UNUSED GError **error)
{
    static const char *const titles[LANE_ORDER_COUNT] = {"thread",  "pool", "events", "samples",
                                                         "blocked", "io",   "parked", "longest"};
    struct lane_list saved = {0};
    lane_list_restore(&saved, table->state);
    g_autoptr(GHashTable) folds = g_hash_table_new(g_str_hash, g_str_equal);
    struct lanes_question question = {.order = saved.order, .folds = folds, .room = INT_MAX};
    struct lanes *lanes =
        lanes_compute(table->snapshot, table->selection, &question, table->progress);
    for (enum lane_order column = 0; column < LANE_ORDER_COUNT; column++)
        tabulate_column(table, titles[column],
                        column > LANES_BY_SAMPLES ? UNIT_NANOSECONDS : UNIT_NONE);
    for (unsigned i = 0; lanes && i < lanes->rows->len; i++)
        if (!g_array_index(lanes->rows, struct lane, i).members)
            add_thread(table, &g_array_index(lanes->rows, struct lane, i));
    result_finish(table->result);
    g_clear_pointer(&lanes, lanes_free);
    return true;
}
