#include "viewer/screen/views/safepoints/chart.h"

#include "viewer/screen/mouse.h"
#include "viewer/screen/views/safepoints/phases.h"
#include "viewer/screen/widgets/ruler.h"

enum {
    SCALE_WIDTH = 11
};

unsigned chart_columns(struct canvas canvas)
{
    return (unsigned)MAX(canvas.width - SCALE_WIDTH - 1, 1);
}

static int column_of(const struct chart_job *chart, const struct pause *pause)
{
    return (int)axis_column(&chart->axis, pause->ts + pause_total(pause) / 2);
}

const struct pause *chart_neighbour(const struct safepoints_view *view, int distance)
{
    const struct chart_job *chart = safepoints_chart(view);
    if (!chart || !view->chosen.event_id)
        return NULL;
    const struct pause *found = NULL;
    int start = column_of(chart, &view->chosen);
    int step = distance > 0 ? 1 : -1;
    for (int i = start + step; i >= 0 && i < (int)chart->axis.columns; i += step) {
        const struct pause_column *column = &chart->columns[i];
        if (column->count > 0 && column->worst.event_id != view->chosen.event_id)
            found = &column->worst;
        if (found && ABS(i - start) >= ABS(distance))
            break;
    }
    return found;
}

static const struct phase_look *look_at(const struct chart_job *chart, const struct pause *pause,
                                        double fraction)
{
    return &phase_looks[chart->pauses.kind == PAUSE_GC ? FIGURE_VMOP : phase_at(pause, fraction)];
}

/* Heights go by the square root, so that short pauses show beside a long one. */
static void draw_bar(const struct chart_job *chart, struct canvas bars, int column, int64_t longest)
{
    const struct pause *pause = &chart->columns[column].worst;
    double height = sqrt((double)pause_total(pause) / (double)longest) * bars.height;
    if (height < 1) {
        canvas_text(bars, bars.height - 1, column, look_at(chart, pause, 0.5)->role,
                    level_glyph(CLAMP(height, 0.01, 0.85)));
        return;
    }
    int rows = (int)lround(height);
    for (int row = 0; row < rows; row++) {
        const struct phase_look *look = look_at(chart, pause, (row + 0.5) / rows);
        canvas_text(bars, bars.height - 1 - row, column, look->role, look->glyph);
    }
}

static void draw_scale(struct canvas scale, const struct pause *longest)
{
    for (int row = 0; row < scale.height; row += 2) {
        double level = (double)(scale.height - row) / scale.height;
        struct spelling label =
            row == 0 ? spell_pause_figure(longest, FIGURE_TOTAL)
                     : spell_span((int64_t)((double)pause_total(longest) * level * level));
        canvas_cell(scale, row, 0, scale.width - 1, ROLE_DIM, label.text, FIT_RIGHT);
    }
}

static void draw_bars(const struct chart_job *chart, struct canvas bars)
{
    const struct pause *longest = NULL;
    for (unsigned i = 0; i < chart->axis.columns; i++)
        if (chart->columns[i].count > 0 &&
            (!longest || pause_total(&chart->columns[i].worst) > pause_total(longest)))
            longest = &chart->columns[i].worst;
    if (!longest) {
        canvas_notice(bars, with_keys("No pause is selected here. {whole-trace} shows all the "
                                      "time; {clear} drops the filter."));
        return;
    }
    draw_scale(canvas_take_left(&bars, SCALE_WIDTH), longest);
    for (unsigned i = 0; i < chart->axis.columns; i++)
        if (chart->columns[i].count > 0)
            draw_bar(chart, bars, (int)i, MAX(pause_total(longest), 1));
}

static void draw_stopped(const struct chart_job *chart, struct canvas line)
{
    canvas_cell(line, 0, 0, SCALE_WIDTH - 1, ROLE_DIM, "% stopped", FIT_RIGHT);
    for (unsigned i = 0; i < chart->axis.columns; i++) {
        double share =
            (double)chart->columns[i].stopped * axis_columns_per_nanosecond(&chart->axis);
        canvas_text(line, 0, SCALE_WIDTH + (int)i, ROLE_NUMBER, level_glyph(MIN(share, 1)));
    }
}

static int draw_key(struct canvas line, int column, enum figure phase, const char *name)
{
    column = canvas_text(line, 0, column, phase_looks[phase].role, phase_looks[phase].glyph);
    return canvas_text(line, 0, column + 1, ROLE_DIM, name) + 2;
}

static void draw_legend(enum pause_kind kind, struct canvas line)
{
    int column = SCALE_WIDTH;
    if (kind == PAUSE_GC) {
        draw_key(line, column, FIGURE_VMOP, "GC pause, without its time to safepoint");
        return;
    }
    for (unsigned phase = FIRST_PHASE; phase <= LAST_PHASE; phase++)
        column = draw_key(line, column, phase, phase_looks[phase].name);
    draw_key(line, column, FIGURE_TOTAL, phase_looks[FIGURE_TOTAL].name);
}

void chart_draw(const struct safepoints_view *view, struct canvas canvas)
{
    const struct chart_job *chart = safepoints_chart(view);
    if (!chart)
        return;
    struct canvas bars = canvas;
    canvas_take_left(&bars, SCALE_WIDTH);
    mouse_offer_axis(bars, &chart->axis);
    struct canvas ruler = canvas_take_top(&canvas, RULER_ROWS);
    canvas_take_left(&ruler, SCALE_WIDTH);
    ruler = canvas_take_left(&ruler, (int)chart->axis.columns);
    ruler_draw(ruler, &chart->axis, &chart->time_style);
    if (view->chosen.event_id)
        canvas_text(ruler, 1, column_of(chart, &view->chosen), ROLE_ACCENT, "▼");
    draw_legend(chart->pauses.kind, canvas_take_bottom(&canvas, 1));
    draw_stopped(chart, canvas_take_bottom(&canvas, 1));
    draw_bars(chart, canvas);
}
