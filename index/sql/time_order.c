#include "index/sql/time_order.h"

enum {
    FIRST_STRETCH_ROWS = 4,
    ENOUGH_ROWS = 8192,
    MOST_ROWS = 1 << 20,
    GROWTH = 4
};

struct timed_row {
    int64_t ts;
    uint64_t address;
};

struct time_order {
    struct sweep *sweep;
    bool is_descending;
    int64_t first_ts, last_ts; /* what is left */
    int64_t width;
    GArray *rows; /* struct timed_row, of the current stretch */
    unsigned taken;
};

struct time_order *time_order_new(struct sweep *sweep, bool is_descending)
{
    const struct relation *relation = sweep->relation;
    struct time_order *order = g_new(struct time_order, 1);
    *order = (struct time_order){sweep, is_descending, .last_ts = -1,
                                 .rows = g_array_new(false, false, sizeof(struct timed_row))};
    if (sweep->next_part >= sweep->end_part)
        return order;
    int64_t first_ts = block_first_ts(relation_part(relation, 0)->ref->block);
    int64_t last_ts = relation_part(relation, relation->parts->len - 1)->latest_ts;
    order->first_ts = MAX(sweep->first_ts, first_ts);
    order->last_ts = MIN(sweep->last_ts, last_ts);
    order->width =
        (last_ts - first_ts) / (int64_t)(relation->row_count / FIRST_STRETCH_ROWS + 1) + 1;
    return order;
}

void time_order_free(struct time_order *order)
{
    g_array_unref(order->rows);
    g_free(order);
}

static int compare_rows(gconstpointer left, gconstpointer right)
{
    const struct timed_row *one = left;
    const struct timed_row *other = right;
    return (one->ts > other->ts) - (one->ts < other->ts);
}

/* False if the stretch holds too many rows, and can be shortened. */
static bool collect(struct time_order *order, int64_t first_ts, int64_t last_ts)
{
    struct sweep *sweep = order->sweep;
    for (sweep_between(sweep, first_ts, last_ts); sweep_step(sweep);) {
        if (order->rows->len > MOST_ROWS && first_ts < last_ts)
            return false;
        const struct vector *times = sweep_vector(sweep, EVENT_TS);
        for (uint32_t place = 0; place < sweep->rows.count; place++) {
            uint32_t row = rows_at(&sweep->rows, place);
            struct timed_row timed = {(int64_t)vector_word(times, row),
                                      row_address(sweep_part_index(sweep), row)};
            g_array_append_val(order->rows, timed);
        }
    }
    g_array_sort(order->rows, compare_rows);
    return true;
}

static void load_stretch(struct time_order *order)
{
    int64_t width = MIN(order->width, order->last_ts - order->first_ts + 1);
    int64_t first_ts = order->is_descending ? order->last_ts - width + 1 : order->first_ts;
    order->taken = 0;
    g_array_set_size(order->rows, 0);
    if (!collect(order, first_ts, first_ts + width - 1)) {
        g_array_set_size(order->rows, 0);
        order->width = width / GROWTH + (width < GROWTH);
        return;
    }
    if (order->is_descending)
        order->last_ts -= width;
    else
        order->first_ts += width;
    if (order->rows->len < ENOUGH_ROWS && width < INT64_MAX / GROWTH)
        order->width = width * GROWTH;
}

bool time_order_step(struct time_order *order)
{
    while (order->taken == order->rows->len) {
        if (order->first_ts > order->last_ts)
            return false;
        load_stretch(order);
    }
    unsigned place = order->is_descending ? order->rows->len - 1 - order->taken : order->taken;
    uint64_t address = g_array_index(order->rows, struct timed_row, place).address;
    order->taken++;
    order->sweep->part = relation_part(order->sweep->relation, (unsigned)(address / BLOCK_ROWS));
    order->sweep->rows = (struct rows){.first = address % BLOCK_ROWS, .count = 1};
    return true;
}
