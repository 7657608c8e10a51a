#include "viewer/screen/views/flame/heat_pane.h"

#include "index/profile/heat.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/tables.h"
#include "viewer/screen/widgets/ruler.h"

#include <inttypes.h>

enum {
    LABEL_WIDTH = 10,
    DETAIL_ROWS = 2,
    LEAST_COLUMNS = 8, /* a column is a second at least, unless that leaves fewer than these */
    WIDEST_CELL = 12,  /* a wider one would get ticks of the ruler within it */
    FAR_STEP = 10,
    EVEN_LABEL_STEP = 4,
    ODD_LABEL_STEP = 5
};

/* Time runs down each column, and then on to the next. */
struct heat_map {
    int64_t from, cell_length;
    unsigned rows, columns;
};

struct heat_job {
    struct profile_job base;
    struct heat_map map;
    char *method;
    double *cells;
    unsigned hottest;
};

static unsigned cell_count(const struct heat_map *map)
{
    return map->rows * map->columns;
}

static unsigned cell_at(const struct heat_map *map, int64_t ts)
{
    return (unsigned)CLAMP((ts - map->from) / map->cell_length, 0, cell_count(map) - 1);
}

static int64_t cell_start(const struct heat_map *map, unsigned cell)
{
    return map->from + cell * map->cell_length;
}

static void heat_run(struct job *base)
{
    struct heat_job *job = (struct heat_job *)base;
    const struct profile *profile = job_profile(&job->base);
    struct heat_options options = {.kind = profile->options.kind,
                                   .from = job->map.from,
                                   .cell_length = job->map.cell_length,
                                   .cell_count = cell_count(&job->map),
                                   .profile = profile,
                                   .method = job->method ? method_named(profile, job->method) : 0};
    job->cells = job->method && !options.method
                     ? g_new0(double, options.cell_count)
                     : heat_compute(base->snapshot, &base->selection, &options, &base->progress);
    for (unsigned cell = 0; job->cells && cell < options.cell_count; cell++)
        job->hottest = job->cells[cell] > job->cells[job->hottest] ? cell : job->hottest;
}

static void heat_clear(struct job *base)
{
    struct heat_job *job = (struct heat_job *)base;
    g_free(job->cells);
    g_free(job->method);
    profile_job_clear(base);
}

static void request_cells(struct flame *flame, struct app *app, struct slot *slot,
                          struct heat_map map, const char *method)
{
    static const struct job_ops ops = {.run = heat_run, .clear = heat_clear};
    if (!slot_is_stale(slot, app, "%u %u %u %" PRId64 " %s", flame->profile_number, map.rows,
                       map.columns, map.cell_length, method ? method : ""))
        return;
    struct heat_job *job = g_new0(struct heat_job, 1);
    job->map = map;
    job->method = g_strdup(method);
    profile_job_ask(&job->base, &ops, slot, flame, app);
}

static bool has_times(const struct flame *flame)
{
    const GPtrArray *types = flame_survey(flame)->types[flame_kind(flame)];
    return types->len > 0 && !sample_source_of(types->pdata[0], flame_kind(flame))->is_total;
}

void heat_request_strip(struct flame *flame, struct app *app, const char *method, int width)
{
    struct span range = focus_span(&app->focus, app->snapshot);
    if (width > 0 && has_times(flame))
        request_cells(
            flame, app, &flame->graph.strip,
            (struct heat_map){range.from, (span_length(range) - 1) / width + 1, 1, (unsigned)width},
            method);
}

void heat_draw_strip(const struct flame *flame, struct canvas canvas)
{
    const struct heat_job *job = (const struct heat_job *)flame->graph.strip.answer;
    for (unsigned cell = 0; job && cell < job->map.columns; cell++)
        canvas_text(canvas, 0, (int)cell, job->cells[cell] > 0 ? ROLE_CPU : ROLE_BORDER,
                    job->cells[cell] > 0 ? level_glyph(job->cells[cell] / job->cells[job->hottest])
                                         : "·");
}

void heat_show(struct flame *flame, const char *method)
{
    flame_set_text(&flame->heat.method, method);
    flame->heat.is_selecting = false;
    flame->heat.wants_hottest = true;
    flame->pane = FLAME_HEAT;
}

/* The most rows that fit and divide a round span into round parts. */
static unsigned row_count(int height)
{
    static const int counts[] = {50, 40, 32, 25, 20, 16, 10, 8, 5, 4, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i] <= height - RULER_ROWS - DETAIL_ROWS)
            return (unsigned)counts[i];
    return 1;
}

static struct heat_map plan_map(struct span range, struct canvas canvas)
{
    static const int multiples[] = {1, 2, 5};
    struct heat_map map = {.rows = row_count(canvas.height)};
    int64_t least = MIN(SECOND, span_length(range) / LEAST_COLUMNS / 2);
    int64_t power = 1000;
    for (size_t step = 0;; step++) {
        int64_t period = power * multiples[step % G_N_ELEMENTS(multiples)];
        power *= step % G_N_ELEMENTS(multiples) == G_N_ELEMENTS(multiples) - 1 ? 10 : 1;
        if (period < least || period % map.rows != 0)
            continue;
        map.from = range.from - ((range.from % period) + period) % period;
        int64_t columns = (range.to - 1 - map.from) / period + 1;
        map.cell_length = period / map.rows;
        map.columns = (unsigned)columns;
        if (columns < canvas.width - LABEL_WIDTH)
            return map;
    }
}

static const struct heat_job *answer(const struct flame *flame)
{
    return (const struct heat_job *)flame->heat.cells.answer;
}

static void move_to(struct app *app, const struct heat_map *map, int64_t cell)
{
    struct span range = focus_span(&app->focus, app->snapshot);
    int64_t start = cell_start(map, (unsigned)CLAMP(cell, 0, cell_count(map) - 1));
    app->focus.cursor = CLAMP(start + map->cell_length / 2, range.from, range.to - 1);
}

static void request(struct flame *flame, struct app *app, struct canvas canvas)
{
    struct heat_pane *pane = &flame->heat;
    if (!has_times(flame))
        return;
    request_cells(flame, app, &pane->cells,
                  plan_map(focus_span(&app->focus, app->snapshot), canvas), pane->method);
    if (pane->wants_hottest && !pane->cells.pending) {
        move_to(app, &answer(flame)->map, answer(flame)->hottest);
        pane->wants_hottest = false;
    }
}

/* What Enter would select. */
static struct cell_run chosen_cells(const struct flame *flame, const struct app *app)
{
    const struct heat_job *job = answer(flame);
    unsigned cursor = cell_at(&job->map, app->focus.cursor);
    if (!flame->heat.is_selecting)
        return heat_spike(job->cells, cell_count(&job->map), cursor);
    unsigned anchor = cell_at(&job->map, flame->heat.anchor);
    return (struct cell_run){MIN(anchor, cursor), MAX(anchor, cursor)};
}

static struct span span_of(const struct heat_map *map, struct cell_run run)
{
    return (struct span){cell_start(map, run.first), cell_start(map, run.last + 1)};
}

static void draw_cells(const struct flame *flame, const struct app *app, struct canvas canvas,
                       int cell_width)
{
    static const char *const shades[] = {"·", "░", "▒", "▓", "█"};
    static const enum role roles[] = {ROLE_BORDER, ROLE_CPU, ROLE_CPU, ROLE_CPU, ROLE_GROWTH};
    const struct heat_job *job = answer(flame);
    const struct heat_map *map = &job->map;
    struct span range = focus_span(&job->base.job.focus, job->base.job.snapshot);
    struct cell_run chosen = chosen_cells(flame, app);
    for (unsigned cell = cell_at(map, range.from); cell <= cell_at(map, range.to - 1); cell++) {
        int shade =
            job->cells[cell] > 0 ? (int)ceil(job->cells[cell] / job->cells[job->hottest] * 4) : 0;
        bool is_chosen = cell >= chosen.first && cell <= chosen.last;
        canvas_repeat(canvas, (int)(cell % map->rows), (int)(cell / map->rows) * cell_width,
                      cell_width, is_chosen ? ROLE_RANGE : roles[shade], shades[shade]);
    }
    unsigned cursor = cell_at(map, app->focus.cursor);
    canvas_text(canvas, (int)(cursor % map->rows),
                (int)(cursor / map->rows) * cell_width + (cell_width - 1) / 2, ROLE_FRAME_CURSOR,
                "◆");
}

static void draw_details(const struct flame *flame, const struct app *app, struct canvas canvas)
{
    const struct heat_job *job = answer(flame);
    const struct time_style *style = &app->time_style;
    enum sample_kind kind = job_profile(&job->base)->options.kind;
    struct cell_run chosen = chosen_cells(flame, app);
    struct span span = span_of(&job->map, chosen);
    double weight = 0;
    for (unsigned cell = chosen.first; cell <= chosen.last; cell++)
        weight += job->cells[cell];
    g_autofree char *legend =
        g_strdup_printf(" ░▒▓█ up to %s in %s ", spell_weight(kind, job->cells[job->hottest]).text,
                        spell_length(style, job->map.cell_length).text);
    struct canvas rule = canvas_take_top(&canvas, 1);
    canvas_text(canvas_take_right(&rule, (int)g_utf8_strlen(legend, -1)), 0, 0, ROLE_DIM, legend);
    flame_draw_title(rule, job->method ? job->method : "All samples");
    canvas_printf(canvas, 0, 1, ROLE_TEXT, "%s  %s in %s. %s shows their graph.",
                  spell_time(style, span.from, decimals_for(job->map.cell_length / 10)).text,
                  spell_weight_in_full(kind, weight).text,
                  spell_length(style, span_length(span)).text, with_keys("{open}"));
}

static void draw_offsets(const struct heat_map *map, const struct time_style *style,
                         struct canvas canvas)
{
    unsigned step = map->rows % EVEN_LABEL_STEP == 0 ? EVEN_LABEL_STEP : ODD_LABEL_STEP;
    for (unsigned row = 0; row < map->rows; row += step) {
        g_autofree char *label =
            g_strconcat("+", row ? spell_length(style, row * map->cell_length).text : "0", NULL);
        canvas_cell(canvas, RULER_ROWS + (int)row, 0, LABEL_WIDTH - 1, ROLE_DIM, label, FIT_RIGHT);
    }
}

static void draw(struct flame *flame, const struct app *app, struct canvas canvas)
{
    if (flame_draw_if_empty(flame, app, canvas))
        return;
    if (!has_times(flame))
        canvas_notice(canvas, "This trace does not say when its samples were taken.");
    if (!has_times(flame) || !answer(flame))
        return;
    const struct heat_map *map = &answer(flame)->map;
    draw_details(flame, app, canvas_take_bottom(&canvas, DETAIL_ROWS));
    struct canvas labels = canvas_take_left(&canvas, LABEL_WIDTH);
    int cell_width = CLAMP((canvas.width - 1) / (int)map->columns, 1, WIDEST_CELL);
    struct axis axis = {map->from, cell_start(map, cell_count(map)),
                        map->columns * (unsigned)cell_width};
    canvas = canvas_take_left(&canvas, (int)axis.columns);
    ruler_draw(canvas_take_top(&canvas, RULER_ROWS), &axis, &app->time_style);
    draw_cells(flame, app, canvas, cell_width);
    draw_offsets(map, &app->time_style, labels);
}

static void show_graph(struct flame *flame, struct app *app)
{
    struct span span = span_of(&answer(flame)->map, chosen_cells(flame, app));
    struct span range = focus_span(&app->focus, app->snapshot);
    flame->heat.is_selecting = false;
    app_remember(app);
    focus_set_range(&app->focus, app->snapshot,
                    (struct span){MAX(span.from, range.from), MIN(span.to, range.to)});
    flame->pane = FLAME_GRAPH;
}

static bool move(const struct heat_job *job, struct app *app, enum action action)
{
    int64_t cell = cell_at(&job->map, app->focus.cursor);
    int64_t rows = job->map.rows;
    const struct {
        enum action action;
        int64_t cell;
    } moves[] = {{ACTION_UP, cell - 1},
                 {ACTION_DOWN, cell + 1},
                 {ACTION_LEFT, cell - rows},
                 {ACTION_RIGHT, cell + rows},
                 {ACTION_FAR_LEFT, cell - FAR_STEP * rows},
                 {ACTION_FAR_RIGHT, cell + FAR_STEP * rows},
                 {ACTION_FIRST, 0},
                 {ACTION_LAST, cell_count(&job->map)},
                 {ACTION_LONGEST, job->hottest}};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (moves[i].action == action) {
            move_to(app, &job->map, moves[i].cell);
            return true;
        }
    }
    return false;
}

static bool act(struct flame *flame, struct app *app, enum action action,
                G_GNUC_UNUSED struct canvas canvas)
{
    struct heat_pane *pane = &flame->heat;
    if (!answer(flame))
        return false;
    if (action == ACTION_SELECT_RANGE && !pane->is_selecting) {
        pane->is_selecting = true;
        pane->anchor = app->focus.cursor;
    } else if (action == ACTION_OPEN || action == ACTION_SELECT_RANGE) {
        show_graph(flame, app);
    } else if (action == ACTION_BACK && pane->is_selecting) {
        pane->is_selecting = false;
    } else {
        return move(answer(flame), app, action);
    }
    return true;
}

static const struct named_frame *subject(const struct flame *flame)
{
    const struct profile *profile = flame_profile(flame);
    uint32_t method = profile && flame->heat.method ? method_named(profile, flame->heat.method) : 0;
    return method ? profile_frame(profile, method) : NULL;
}

const struct flame_pane_ops flame_heat_pane = {
    .name = "Heat",
    .request = request,
    .draw = draw,
    .act = act,
    .subject = subject,
    .hints = (const struct hint[]){{ACTION_OPEN, "graph", NULL},
                                   {ACTION_SELECT_RANGE, "range", NULL},
                                   {ACTION_LONGEST, "hottest", NULL},
                                   {ACTION_ZOOM_IN, "zoom", "w/s"},
                                   {ACTION_NEXT_PANE, "pane", "[/]"},
                                   {ACTION_SAMPLE_KIND, "kind", NULL},
                                   {ACTION_LIST_EVENTS, "events", NULL},
                                   {0}},
};
