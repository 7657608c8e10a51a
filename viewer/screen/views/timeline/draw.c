#include "viewer/screen/views/timeline/state.h"

#include "viewer/screen/mouse.h"
#include "viewer/screen/widgets/ruler.h"

enum {
    NARROWEST_LABEL = 20,
    FIGURE_WIDTH = 9,
    TALLEST_GAUGE = 3,
    ROWS_PER_GAUGE_ROW = 5 /* gauges grow taller while they take no more than this share */
};

/* Pauses shorter than this are drawn low, even if they are the longest in sight. */
#define NOTABLE_PAUSE 1e7

static const struct {
    const char *name;
    enum role role;
    enum unit unit;
} gauge_looks[COUNTER_COUNT] = {
    [COUNTER_NONE] = {"Pauses", ROLE_PAUSE, UNIT_NANOSECONDS},
    [COUNTER_CPU] = {"CPU", ROLE_CPU, UNIT_FRACTION},
    [COUNTER_HEAP] = {"Heap", ROLE_HEAP, UNIT_BYTES},
    [COUNTER_HEAP_LIMIT] = {"Heap limit", ROLE_HEAP, UNIT_BYTES},
    [COUNTER_SERIES] = {"", ROLE_CPU, UNIT_NONE},
};

const char *gauge_name(const struct gauge *gauge)
{
    return gauge->series ? gauge->series : gauge_looks[gauge->counter].name;
}

unsigned timeline_gauge_count(const struct timeline_view *timeline)
{
    const struct gauges_job *job = (const struct gauges_job *)timeline->gauges.answer;
    return job ? job->gauges->len : 0;
}

const struct gauge *timeline_gauge(const struct timeline_view *timeline, int64_t row)
{
    const struct gauges_job *job = (const struct gauges_job *)timeline->gauges.answer;
    return row < timeline_gauge_count(timeline) ? &g_array_index(job->gauges, struct gauge, row)
                                                : NULL;
}

const struct find_job *timeline_item(const struct timeline_view *timeline)
{
    return (const struct find_job *)(timeline->is_pinned ? timeline->jump : timeline->item).answer;
}

static int wanted_label_width(const struct timeline_view *timeline)
{
    int width = lane_list_label_width(&timeline->lanes);
    for (unsigned row = 0; row < timeline_gauge_count(timeline); row++)
        width =
            MAX(width, (int)strlen(gauge_name(timeline_gauge(timeline, row))) + FIGURE_WIDTH + 4);
    return width;
}

struct timeline_layout timeline_lay_out(const struct timeline_view *timeline, const struct app *app)
{
    struct canvas rest = app->body;
    struct timeline_layout layout = {.ruler = canvas_take_top(&rest, RULER_ROWS)};
    layout.legend = canvas_take_bottom(&rest, 1);
    layout.card = canvas_take_bottom(&rest, CLAMP(app->body.height / 4, 3, 12));
    int gauge_count = (int)timeline_gauge_count(timeline);
    layout.gauge_height =
        CLAMP(rest.height / ROWS_PER_GAUGE_ROW / MAX(gauge_count, 1), 1, TALLEST_GAUGE);
    layout.gauges = canvas_take_top(&rest, MIN(gauge_count * layout.gauge_height, rest.height / 2));
    layout.lanes = rest;
    int least = NARROWEST_LABEL + (app->snapshot->jvms->len > 1 ? FIGURE_WIDTH : 0);
    layout.label_width =
        CLAMP(wanted_label_width(timeline), least, MAX(least, app->body.width / 8 + 12));
    struct span span = focus_span(&app->focus, app->snapshot);
    layout.axis =
        (struct axis){span.from, span.to, (unsigned)(rest.width - layout.label_width - 1)};
    return layout;
}

static struct canvas strip_of(const struct timeline_layout *layout, struct canvas canvas)
{
    canvas_take_left(&canvas, layout->label_width);
    return canvas_take_left(&canvas, (int)layout->axis.columns);
}

static void draw_ruler(const struct timeline_view *timeline, const struct app *app,
                       const struct timeline_layout *layout)
{
    const struct axis *axis = &layout->axis;
    struct canvas strip = strip_of(layout, layout->ruler);
    int cursor = (int)axis_column(axis, app->focus.cursor);
    int64_t column_span = (axis->to - axis->from) / axis->columns;
    ruler_draw(strip, axis, &app->time_style);
    canvas_text(layout->ruler, 1, 1, ROLE_ACCENT,
                spell_time(&app->time_style, app->focus.cursor, decimals_for(column_span)).text);
    if (timeline->is_selecting) {
        int anchor = (int)axis_column(axis, timeline->anchor);
        canvas_repeat(strip, 1, MIN(anchor, cursor), ABS(anchor - cursor) + 1, ROLE_RANGE, "=");
        canvas_printf(
            layout->ruler, 0, 1, ROLE_ACCENT, "range %s",
            spell_length(&app->time_style, ABS(app->focus.cursor - timeline->anchor)).text);
    } else {
        canvas_printf(layout->ruler, 0, 1, ROLE_DIM, "%s a column",
                      spell_length(&app->time_style, column_span).text);
    }
    for (unsigned i = 0; i < app->marks->len; i++) {
        const struct mark *mark = &g_array_index(app->marks, struct mark, i);
        if (mark->ts >= axis->from && mark->ts < axis->to)
            canvas_printf(strip, 1, (int)axis_column(axis, mark->ts), ROLE_WARNING, "▲%s",
                          mark->name);
    }
    canvas_text(strip, 1, cursor, ROLE_ACCENT, "▼");
}

static double gauge_level(const struct gauge *gauge, double ceiling, double value)
{
    if (gauge->counter == COUNTER_NONE)
        return sqrt(value / MAX(gauge->greatest, NOTABLE_PAUSE));
    if (gauge->least < 0)
        return (value - gauge->least) / (ceiling - gauge->least);
    return value / (gauge->counter == COUNTER_CPU ? MAX(ceiling, 0.1) : ceiling);
}

static double ceiling_of(const struct timeline_view *timeline, int64_t row)
{
    const struct gauges_job *whole = (const struct gauges_job *)timeline->ceilings.answer;
    double in_sight = timeline_gauge(timeline, row)->greatest;
    if (!whole || whole->job.snapshot != timeline->gauges.answer->snapshot)
        return in_sight;
    return fmax(in_sight, g_array_index(whole->gauges, struct gauge, row).greatest);
}

static void draw_gauge(const struct timeline_view *timeline, int64_t row, struct canvas line,
                       const struct timeline_layout *layout)
{
    const struct gauges_job *job = (const struct gauges_job *)timeline->gauges.answer;
    const struct gauge *gauge = timeline_gauge(timeline, row);
    struct canvas strip = strip_of(layout, line);
    g_autofree char *jvm = jvm_prefix(job->job.snapshot, gauge->jvm_id);
    g_autofree char *greatest = g_strconcat(
        "≤",
        spell_real(&job->job.time_style, gauge->greatest, gauge_looks[gauge->counter].unit).text,
        NULL);
    int bottom = line.height - 1;
    g_autofree char *name = g_strconcat(jvm, gauge_name(gauge), NULL);
    canvas_cell(line, bottom, 3, layout->label_width - FIGURE_WIDTH - 4, ROLE_STRONG, name,
                FIT_KEEP_BOTH);
    if (!isnan(gauge->greatest))
        canvas_cell(line, bottom, layout->label_width - FIGURE_WIDTH - 1, FIGURE_WIDTH, ROLE_NUMBER,
                    greatest, FIT_RIGHT);
    for (unsigned column = 0; column < job->axis.columns; column++) {
        double level = gauge_level(gauge, ceiling_of(timeline, row), gauge->values[column]);
        if (!isnan(gauge->values[column]))
            canvas_bar(strip, (int)column, 1, fmax(level, DBL_MIN),
                       gauge_looks[gauge->counter].role);
    }
}

/* The cursor goes through the gauges and then the lanes. */
static int64_t cursor_place(const struct timeline_view *timeline)
{
    return timeline->is_on_gauge ? timeline->gauge_list.row
                                 : timeline_gauge_count(timeline) + timeline->lanes.list.row;
}

static void draw_gauges(const struct timeline_view *timeline, const struct timeline_layout *layout,
                        int cursor)
{
    struct canvas rest = layout->gauges;
    mouse_offer_axis(strip_of(layout, rest), &layout->axis);
    for (int64_t row = timeline->gauge_list.top; rest.height > 0 && timeline_gauge(timeline, row);
         row++) {
        struct canvas line = canvas_take_top(&rest, layout->gauge_height);
        draw_gauge(timeline, row, line, layout);
        mouse_offer_row(line, row - cursor_place(timeline));
        line = canvas_take_bottom(&line, 1);
        if (timeline->is_on_gauge && row == timeline->gauge_list.row) {
            canvas_text(line, 0, 0, ROLE_TEXT, ">");
            canvas_restyle(line, 0, 0, layout->label_width - 1, ROLE_CURSOR);
            canvas_text(strip_of(layout, line), 0, cursor, ROLE_CURSOR, "◆");
        }
    }
}

static void draw_lanes(const struct timeline_view *timeline, const struct app *app,
                       const struct timeline_layout *layout, int cursor)
{
    const struct lane_list *lanes = &timeline->lanes;
    struct canvas rest = layout->lanes;
    struct canvas strips = strip_of(layout, rest);
    mouse_offer_axis(strips, &layout->axis);
    mouse_offer_rows(rest, lane_list_count(lanes) - lanes->list.top,
                     cursor_place(timeline) - timeline_gauge_count(timeline) - lanes->list.top);
    if (lane_list_count(lanes) == 0)
        canvas_notice(rest, no_lanes_reason(app));
    lane_list_draw_labels(lanes, canvas_take_left(&rest, layout->label_width),
                          !timeline->is_on_gauge);
    lane_list_draw_strips(lanes, strips);
    for (int row = 0; row < strips.height; row++) {
        const struct lane *lane = lane_list_at(lanes, lanes->list.top + row);
        if (lane && !timeline->is_on_gauge && lane == lane_list_current(lanes))
            canvas_text(strips, row, cursor, ROLE_CURSOR, "◆");
        else if (lane && lane_list_state(lanes, lane, (unsigned)cursor) == STATE_NONE)
            canvas_text(strips, row, cursor, ROLE_ACCENT, "│");
    }
}

static void draw_legend(const struct timeline_view *timeline, struct canvas canvas)
{
    static const enum state order[] = {STATE_RUNNING, STATE_BLOCKED, STATE_IO,  STATE_WAITING,
                                       STATE_NATIVE,  STATE_EVENT,   STATE_NONE};
    int column = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        column = canvas_text(canvas, 0, column, state_role(order[i]), state_glyph(order[i]));
        column = canvas_text(canvas, 0, column + 1, ROLE_DIM, state_name(order[i])) + 2;
    }
    int64_t below =
        lane_list_count(&timeline->lanes) - timeline->lanes.list.top - timeline->lanes.height;
    g_autofree char *more = g_strdup_printf("↓ %s more", spell_count(below).text);
    if (below > 0)
        canvas_cell(canvas, 0, column - 1, canvas.width - column, ROLE_ACCENT, more, FIT_RIGHT);
}

void timeline_draw(struct view *view, const struct app *app, struct canvas canvas)
{
    const struct timeline_view *timeline = (const struct timeline_view *)view;
    const struct find_job *item = timeline_item(timeline);
    struct timeline_layout layout = timeline_lay_out(timeline, app);
    int cursor = (int)axis_column(&layout.axis, app->focus.cursor);
    if (app->snapshot->event_count == 0) {
        canvas_notice(canvas, no_lanes_reason(app));
        return;
    }
    if (app->time_style.clock == CLOCK_NONE && app->snapshot->end_ts == app->snapshot->start_ts) {
        canvas_notice(canvas, with_keys("This trace has no times. {events} lists its events."));
        return;
    }
    if (timeline->scope.is_open) {
        oscilloscope_draw(&timeline->scope, app);
        return;
    }
    draw_ruler(timeline, app, &layout);
    draw_gauges(timeline, &layout, cursor);
    draw_lanes(timeline, app, &layout, cursor);
    draw_legend(timeline, layout.legend);
    if (item && item->card) {
        event_card_draw(item->card, layout.card);
    } else {
        canvas_rule(layout.card, 0, NULL);
        canvas_text(layout.card, 1, 1, ROLE_DIM,
                    item ? "Nothing starts or lasts here. , and . go to the lane's events." : "");
    }
}
