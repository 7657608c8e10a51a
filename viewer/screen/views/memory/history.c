#include "viewer/screen/views/memory/history.h"

enum {
    ROWS_PER_RATE_ROW = 4
};

struct history history_compute(struct job *job, uint32_t jvm_id, const struct axis *axis)
{
    GPtrArray *levels = levels_read(job->snapshot, jvm_id, axis, &job->progress);
    return (struct history){levels,
                            allocation_read(job->snapshot, &job->selection, jvm_id, axis,
                                            levels_find(levels, LEVEL_HEAP), &job->progress)};
}

void history_clear(struct history *history)
{
    g_clear_pointer(&history->levels, g_ptr_array_unref);
    g_clear_pointer(&history->allocation, allocation_free);
}

struct spelling spell_level(const struct level *level, double value)
{
    if (isnan(value))
        return spell("-");
    return level->is_count ? spell_count(llround(value)) : spell_bytes(value);
}

static double least_at(const struct level *level, unsigned column)
{
    return level ? level->cells[column].least.value : NAN;
}

static void draw_bars(const struct level *solid, const struct level *shaded, struct canvas canvas)
{
    double most = 1;
    for (unsigned column = 0; column < shaded->axis.columns; column++)
        most = fmax(most, shaded->cells[column].greatest);
    chart_draw_scale(&canvas, spell_level(shaded, most).text, "0");
    for (unsigned column = 0; column < shaded->axis.columns; column++)
        chart_draw_column(canvas, column, least_at(solid, column) / most,
                          shaded->cells[column].greatest / most);
}

static double rate_at(const struct allocation *allocation, unsigned column)
{
    return MAX(allocation->bytes[column], 0) * axis_columns_per_nanosecond(&allocation->axis) *
           (double)SECOND;
}

static void draw_rate(const struct allocation *allocation, struct canvas canvas)
{
    double most = 1;
    for (unsigned column = 0; column < allocation->axis.columns; column++)
        most = MAX(most, rate_at(allocation, column));
    chart_draw_scale(&canvas, canvas.height > 1 ? spell_bytes(most).text : "alloc/s", "alloc/s");
    for (unsigned column = 0; column < allocation->axis.columns; column++)
        canvas_bar(canvas, (int)column, 1, rate_at(allocation, column) / most, ROLE_EVENT);
}

static int put_figure(struct canvas line, int left, enum role role, const char *label,
                      const struct level *level, double value)
{
    return isnan(value) ? left
                        : canvas_printf(line, 0, left, role, "%s %s  ", label,
                                        spell_level(level, value).text);
}

static void draw_readout(const struct history *history, const struct level *chosen,
                         const struct app *app, struct canvas line)
{
    const struct allocation *allocation = history->allocation;
    const struct level *floor = levels_find(history->levels, LEVEL_FLOOR);
    const struct level *heap = levels_find(history->levels, LEVEL_HEAP);
    const struct level *committed = levels_find(history->levels, LEVEL_COMMITTED);
    unsigned column = axis_column(&allocation->axis, app->focus.cursor);
    int left = canvas_printf(line, 0, 0, ROLE_ACCENT, "%s  ",
                             spell_time(&app->time_style, app->focus.cursor, 1).text);
    if (chosen) {
        left = canvas_printf(line, 0, left, ROLE_HEAP, "█ %s %s  ", chosen->name,
                             spell_level(chosen, least_at(chosen, column)).text);
    } else if (heap) {
        left = put_figure(line, left, ROLE_HEAP, "█ after GC", floor, least_at(floor, column));
        left = put_figure(line, left, ROLE_TEXT, "░ used", heap, heap->cells[column].greatest);
    }
    if (allocation->total > 0)
        left = canvas_printf(line, 0, left, ROLE_EVENT, "alloc %s%s/s  ",
                             allocation->is_sampled ? "" : "≥ ",
                             spell_bytes(rate_at(allocation, column)).text);
    if (!chosen && line.width - left >= (int)strlen("committed 1.00 GiB"))
        put_figure(line, left, ROLE_DIM, "committed", committed, least_at(committed, column));
}

static const struct level *find_level(const GPtrArray *levels, const char *name)
{
    for (unsigned i = 0; name && i < levels->len; i++) {
        const struct level *level = levels->pdata[i];
        if (level->kind > LEVEL_HEAP && strcmp(level->name, name) == 0)
            return level;
    }
    return NULL;
}

void history_draw(const struct history *history, const char *level_name, const struct app *app,
                  struct canvas canvas)
{
    const struct allocation *allocation = history->allocation;
    const struct level *chosen = find_level(history->levels, level_name);
    const struct level *shaded = chosen ? chosen : levels_find(history->levels, LEVEL_HEAP);
    draw_readout(history, chosen, app, canvas_take_bottom(&canvas, 1));
    chart_draw_ruler(&canvas, &allocation->axis, app->focus.cursor, &app->time_style);
    int rate_rows = shaded ? MAX(canvas.height / ROWS_PER_RATE_ROW, 1) : canvas.height;
    if (allocation->total > 0)
        draw_rate(allocation, canvas_take_bottom(&canvas, rate_rows));
    if (shaded)
        draw_bars(chosen ? chosen : levels_find(history->levels, LEVEL_FLOOR), shaded, canvas);
    else
        canvas_notice(canvas, "No collection was recorded. jdk.GCHeapSummary events and "
                              "-Xlog:gc give the size of the heap.");
}
