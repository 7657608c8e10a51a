#include "viewer/screen/views/timeline/oscilloscope.h"
#include "viewer/screen/widgets/ruler.h"

enum {
    HEADER_ROWS = 2,
    FOOTER_ROWS = 3,
    TIME_WIDTH = 15,
    FIGURE_WIDTH = 10,
    RULER_PARTS = 4,
    /* A strip stands out if its longest event is this many times that of most strips. */
    OUTLIER_FACTOR = 2
};

struct canvas oscilloscope_strips(const struct app *app)
{
    struct canvas strips = app->body;
    canvas_take_top(&strips, HEADER_ROWS);
    canvas_take_bottom(&strips, FOOTER_ROWS);
    canvas_take_left(&strips, TIME_WIDTH);
    canvas_take_right(&strips, FIGURE_WIDTH);
    return strips;
}

/* Cells are measured by their longest event, or where nothing lasts by their number of events. */
static double cell_size(const struct fold *fold, const struct fold_cell *cell)
{
    return fold->longest.dur > 0 ? (double)MAX(cell->dur, 0) : (double)cell->starts;
}

static double strip_size(const struct fold *fold, unsigned strip)
{
    double size = 0;
    for (unsigned column = 0; column < fold->folding.columns; column++)
        size = fmax(size, cell_size(fold, &fold->cells[strip * fold->folding.columns + column]));
    return size;
}

/* What a full bar stands for. Events that outlast the period would flatten all the others. */
static double full_size(const struct fold *fold)
{
    double size = 1;
    for (unsigned i = 0; i < fold->folding.strips * fold->folding.columns; i++)
        if (fold->cells[i].dur <= fold->folding.period)
            size = fmax(size, cell_size(fold, &fold->cells[i]));
    return size;
}

static bool stands_out(const double *sizes, unsigned count, unsigned strip)
{
    unsigned used = 0;
    unsigned dwarfed = 0;
    for (unsigned i = 0; i < count; i++) {
        used += sizes[i] > 0;
        dwarfed += sizes[i] > 0 && sizes[i] * OUTLIER_FACTOR <= sizes[strip];
    }
    return dwarfed * 2 > used;
}

static void draw_header(const struct oscilloscope *scope, const struct app *app,
                        const struct fold *fold)
{
    const struct folding *folding = &fold->folding;
    int column = canvas_printf(app->body, 0, 1, ROLE_STRONG, "%s, folded every ", scope->label);
    column =
        canvas_printf(app->body, 0, column, ROLE_ACCENT, "%.9g ms", (double)folding->period / 1e6);
    if (fold->periodic_type)
        canvas_printf(app->body, 0, column, ROLE_DIM, ", the beat of %s",
                      fold->periodic_type->name);
    else if (!scope->period)
        canvas_text(app->body, 0, column, ROLE_WARNING,
                    with_keys("; no steady beat, so set one with {set-period}"));
    if (folding->periods_per_strip > 1)
        canvas_printf(app->body, 1, 1, ROLE_DIM, "%s a row",
                      spell_count(folding->periods_per_strip).text);
    for (int part = 0; part < RULER_PARTS; part++)
        canvas_printf(app->body, 1, TIME_WIDTH + (int)folding->columns * part / RULER_PARTS,
                      ROLE_DIM, "│+%s", spell_span(folding->period / RULER_PARTS * part).text);
}

static void draw_cells(struct canvas strips, const struct fold *fold, unsigned strip,
                       double greatest, bool is_outlier)
{
    double size_of_strip = strip_size(fold, strip);
    for (unsigned column = 0; column < fold->folding.columns; column++) {
        const struct fold_cell *cell = &fold->cells[strip * fold->folding.columns + column];
        double size = cell_size(fold, cell);
        enum role role = is_outlier && size == size_of_strip ? ROLE_PAUSE : ROLE_RUNNING;
        if (size > 0)
            canvas_text(strips, (int)strip, (int)column, role,
                        level_glyph(sqrt(fmin(size / greatest, 1))));
        else if (cell->starts > 0 || cell->is_crossed)
            canvas_text(strips, (int)strip, (int)column, ROLE_DIM, cell->is_crossed ? "─" : "·");
    }
}

static void draw_strips(const struct app *app, const struct fold *fold)
{
    const struct folding *folding = &fold->folding;
    struct canvas strips = oscilloscope_strips(app);
    g_autofree double *sizes = g_new(double, folding->strips);
    double greatest = full_size(fold);
    for (unsigned strip = 0; strip < folding->strips; strip++)
        sizes[strip] = strip_size(fold, strip);
    int64_t length = folding->period * folding->periods_per_strip;
    for (unsigned strip = 0; strip < folding->strips && (int)strip < strips.height; strip++) {
        int row = HEADER_ROWS + (int)strip;
        bool is_outlier = stands_out(sizes, folding->strips, strip);
        struct spelling start =
            spell_time(&app->time_style, folding->origin + strip * length, decimals_for(length));
        struct spelling figure =
            (fold->longest.dur > 0 ? spell_span : spell_count)((int64_t)sizes[strip]);
        canvas_cell(app->body, row, 0, TIME_WIDTH - 1, ROLE_DIM, start.text, FIT_KEEP_END);
        draw_cells(strips, fold, strip, greatest, is_outlier);
        if (sizes[strip] > 0)
            canvas_cell(app->body, row, TIME_WIDTH + strips.width, FIGURE_WIDTH - 2,
                        is_outlier ? ROLE_WARNING : ROLE_NUMBER, figure.text, FIT_RIGHT);
        canvas_text(app->body, row, app->body.width - 1, ROLE_WARNING, is_outlier ? "!" : "");
    }
}

/* All strips laid over each other: how many events start at each phase. */
static void draw_phases(struct canvas footer, const struct fold *fold)
{
    const struct folding *folding = &fold->folding;
    g_autofree double *starts = g_new0(double, folding->columns);
    double most = 1;
    for (unsigned i = 0; i < folding->strips * folding->columns; i++)
        most = fmax(most, starts[i % folding->columns] += (double)fold->cells[i].starts);
    canvas_text(footer, 0, 1, ROLE_STRONG, "all starts");
    for (unsigned column = 0; column < folding->columns; column++)
        canvas_text(footer, 0, TIME_WIDTH + (int)column, ROLE_ACCENT,
                    level_glyph(starts[column] / most));
}

static void draw_cursor(struct canvas footer, const struct app *app, const struct fold *fold)
{
    const struct folding *folding = &fold->folding;
    const struct fold_cell *cell = fold_cell_at(fold, app->focus.cursor);
    canvas_text(oscilloscope_strips(app), (int)folding_strip(folding, app->focus.cursor),
                (int)folding_column(folding, app->focus.cursor), ROLE_CURSOR, "◆");
    canvas_rule(footer, 1, NULL);
    struct spelling moment =
        spell_time(&app->time_style, cell->dur < 0 ? app->focus.cursor : cell->ts,
                   decimals_for(folding->period / folding->columns));
    int column = canvas_printf(footer, 2, 1, ROLE_TEXT, "%s  %s starting here", moment.text,
                               spell_count((int64_t)cell->starts).text);
    if (cell->dur > 0)
        column = canvas_printf(footer, 2, column, ROLE_TEXT, "; the longest lasts %s",
                               spell_span(cell->dur).text);
    if (cell->dur >= 0 && cell->feedlet > 0 && cell->feedlet <= app->snapshot->feedlet_count)
        canvas_printf(footer, 2, column, ROLE_DIM, ", on %s",
                      snapshot_feedlet(app->snapshot, cell->feedlet)->name);
}

void oscilloscope_draw(const struct oscilloscope *scope, const struct app *app)
{
    const struct fold *fold = oscilloscope_fold(scope);
    struct canvas body = app->body;
    if (!fold)
        return;
    if (fold->longest.starts == 0) {
        canvas_notice(body,
                      with_keys("No selected event of this lane starts in the range. {whole-trace} "
                                "shows the whole trace, and {back} the lanes."));
        return;
    }
    struct canvas footer = canvas_take_bottom(&body, FOOTER_ROWS);
    draw_header(scope, app, fold);
    draw_strips(app, fold);
    draw_phases(footer, fold);
    draw_cursor(footer, app, fold);
}
