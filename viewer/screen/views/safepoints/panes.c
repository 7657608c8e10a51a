#include "viewer/screen/views/safepoints/panes.h"

#include "index/pauses/sightings.h"
#include "viewer/screen/views/safepoints/card.h"
#include "viewer/screen/views/safepoints/phases.h"
#include "viewer/screen/widgets/grid.h"
#include "viewer/screen/widgets/histogram.h"

enum {
    CURVE_WIDTH = 20
};

/* One row of a list, on its way into a grid. */
struct row {
    GPtrArray *cells;
    const struct safepoints_view *view;
    const struct pause_statistics *statistics;
    struct time_style style;
    unsigned place;
};

struct pane_list {
    const struct grid_column *columns;
    unsigned column_count;
    void (*add_cells)(const struct row *row);
    const char *when_empty;
};

const char *pane_name(enum pane pane)
{
    static const char *const names[PANE_COUNT] = {
        [PANE_PAUSE] = "Pause",           [PANE_THREADS] = "Last seen",
        [PANE_OPERATIONS] = "Operations", [PANE_HISTOGRAM] = "Histogram",
        [PANE_BURSTS] = "Bursts",         [PANE_UTILIZATION] = "Utilisation"};
    return names[pane];
}

enum pane saved_pane(GKeyFile *state)
{
    g_autofree char *name = g_key_file_get_string(state, VIEW_STATE, "pane", NULL);
    for (enum pane pane = 0; name && pane < PANE_COUNT; pane++)
        if (g_ascii_strcasecmp(name, pane_name(pane)) == 0)
            return pane;
    return PANE_PAUSE;
}

struct span saved_own_range(GKeyFile *state)
{
    int64_t from = g_key_file_get_int64(state, VIEW_STATE, "own-from", NULL);
    int64_t to = g_key_file_get_int64(state, VIEW_STATE, "own-to", NULL);
    return (struct span){CLAMP(from, TS_LEAST, TS_GREATEST), CLAMP(to, TS_LEAST, TS_GREATEST)};
}

static void add(const struct row *row, const char *text)
{
    g_ptr_array_add(row->cells, g_strdup(text));
}

static const struct grid_column sighting_columns[] = {{"Thread", FIT_KEEP_BOTH, 0},
                                                      {"State", FIT_LEFT, 0},
                                                      {"Seen", FIT_RIGHT, 0},
                                                      {"At", FIT_KEEP_END, 0}};

static void add_sighting(const struct row *row)
{
    const struct sighting *sighting =
        &g_array_index(safepoints_details(row->view)->sightings, struct sighting, row->place);
    g_autofree char *state =
        g_strconcat(sighting->is_late ? "LATE, " : "", state_name(sighting->state), NULL);
    g_autofree char *age = g_strconcat(spell_span(sighting->age).text, " before", NULL);
    add(row, sighting->thread);
    add(row, state);
    add(row, sighting->age > 0 ? age : "during");
    add(row, sighting->application_frame ? sighting->application_frame : sighting->frame);
}

static const struct grid_column operation_columns[] = {
    {"Name", FIT_LEFT, 0},     {"Count", FIT_RIGHT, 0}, {"Total", FIT_RIGHT, -1},
    {"Of time", FIT_RIGHT, 0}, {"Max", FIT_RIGHT, 0},   {"Max TTSP", FIT_RIGHT, 0},
    {"p99", FIT_RIGHT, 0},     {"p50", FIT_RIGHT, 0}};

static struct spelling spell_quantile(const struct pause_totals *totals, int64_t value)
{
    return spell_pause_span(totals->totals.count > 0 ? value : FIGURE_NONE, totals->is_lower_bound);
}

static struct spelling spell_worst_ttsp(const struct pause_totals *totals)
{
    return spell_pause_span(totals->ttsp.count > 0 ? totals->ttsp.max : FIGURE_NONE,
                            totals->is_ttsp_lower_bound);
}

static void add_operation(const struct row *row)
{
    const struct pause_totals *totals =
        &g_array_index(row->statistics->by_name, struct pause_totals, row->place);
    double share = pause_share(row->statistics, totals);
    add(row, pause_name_or_blank(totals->name));
    add(row, spell_count((int64_t)totals->count).text);
    add(row, spell_quantile(totals, totals->sums[FIGURE_TOTAL]).text);
    add(row, isnan(share) ? "-" : spell_percent(share).text);
    add(row, spell_quantile(totals, totals->totals.max).text);
    add(row, spell_worst_ttsp(totals).text);
    add(row, spell_quantile(totals, totals->totals.p99).text);
    add(row, spell_quantile(totals, totals->totals.p50).text);
}

static const struct grid_column burst_columns[] = {{"Start", FIT_LEFT, 0},
                                                   {"Lasted", FIT_RIGHT, 0},
                                                   {"Pauses", FIT_RIGHT, 0},
                                                   {"Stopped", FIT_RIGHT, -1},
                                                   {"Longest", FIT_LEFT, 0}};

static void add_burst(const struct row *row)
{
    const struct pause_burst *burst =
        &g_array_index(row->statistics->bursts, struct pause_burst, row->place);
    add(row, spell_time(&row->style, burst->ts, 3).text);
    add(row, spell_span(burst->dur).text);
    add(row, spell_count((int64_t)burst->count).text);
    add(row, spell_quantile(&row->statistics->all, burst->stopped).text);
    add(row, pause_name_or_blank(burst->name));
}

static const struct grid_column utilization_columns[] = {{"Window", FIT_RIGHT, 0},
                                                         {"Least share", FIT_RIGHT, 0},
                                                         {"the application had", FIT_LEFT, 0},
                                                         {"Stopped", FIT_RIGHT, 0},
                                                         {"From", FIT_LEFT, 0}};

/* Windows shorter than one that was all stopped say nothing more. */
static unsigned hidden_windows(const GArray *points)
{
    unsigned hidden = 0;
    while (hidden + 1 < points->len &&
           utilization_share(&g_array_index(points, struct utilization_point, hidden + 1)) <= 0)
        hidden++;
    return hidden;
}

const struct utilization_point *pane_window(const struct pause_statistics *statistics, unsigned row)
{
    const GArray *points = statistics->utilization;
    return &g_array_index(points, struct utilization_point, hidden_windows(points) + row);
}

static void add_utilization(const struct row *row)
{
    const struct utilization_point *point = pane_window(row->statistics, row->place);
    double share = utilization_share(point);
    g_autoptr(GString) bar = g_string_new(NULL);
    for (int i = 0; i < CURVE_WIDTH; i++)
        g_string_append(bar, i + 0.5 < share * CURVE_WIDTH ? "█" : "·");
    add(row, spell_bound(point->window).text);
    add(row, spell_percent(share).text);
    add(row, bar->str);
    add(row, spell_quantile(&row->statistics->all, point->stopped).text);
    add(row, spell_time(&row->style, point->end - point->window, 3).text);
}

#define COLUMNS(columns) columns, G_N_ELEMENTS(columns)

static const struct pane_list lists[PANE_COUNT] = {
    [PANE_THREADS] = {COLUMNS(sighting_columns), add_sighting,
                      "No thread was seen in the 10 s before this pause. That takes a recording of "
                      "the same run: -XX:StartFlightRecording=settings=profile"},
    [PANE_OPERATIONS] = {COLUMNS(operation_columns), add_operation, ""},
    [PANE_BURSTS] = {COLUMNS(burst_columns), add_burst,
                     "No three pauses are known to be less than 1 ms apart."},
    [PANE_UTILIZATION] = {COLUMNS(utilization_columns), add_utilization,
                          "It takes a range of 1 ms or more, and a log with time stamps."},
};

unsigned pane_row_count(const struct safepoints_view *view, enum pane pane)
{
    const struct details_job *details = safepoints_details(view);
    const struct pause_statistics *statistics = safepoints_statistics(view);
    if (pane == PANE_THREADS)
        return details ? details->sightings->len : 0;
    if (!statistics || !lists[pane].columns)
        return 0;
    if (pane == PANE_OPERATIONS)
        return statistics->by_name->len;
    if (pane == PANE_BURSTS)
        return statistics->bursts->len;
    return statistics->utilization->len - hidden_windows(statistics->utilization);
}

static void draw_list(const struct safepoints_view *view, const struct app *app, enum pane pane,
                      struct canvas canvas)
{
    const struct pane_list *kind = &lists[pane];
    unsigned count = pane_row_count(view, pane);
    if (count == 0) {
        canvas_notice(canvas, kind->when_empty);
        return;
    }
    struct list list = view->lists[pane];
    list_fit(&list, count, canvas.height - 1);
    unsigned shown = (unsigned)MIN(count - list.top, MAX(canvas.height - 1, 0));
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    struct row row = {cells, view, safepoints_statistics(view), safepoints_time_style(view, app),
                      (unsigned)list.top};
    for (; row.place < list.top + shown; row.place++)
        kind->add_cells(&row);
    struct grid grid = {.columns = kind->columns,
                        .column_count = kind->column_count,
                        .cells = (char **)cells->pdata,
                        .row_count = shown,
                        .cursor_row = pane == view->pane ? (int)(list.row - list.top) : -1,
                        .cursor_column = -1};
    grid_draw(&grid, canvas, &(unsigned){0});
}

static void draw_histogram(const struct pause_statistics *statistics, struct canvas canvas)
{
    const struct pause_totals *all = &statistics->all;
    uint64_t bars[DURATION_BARS] = {0};
    /* The bucket of all that is under 1 us gets the bar just below that. */
    for (unsigned i = 0; i < PAUSE_BUCKETS; i++)
        bars[duration_bar_of(i > 0 ? pause_bucket_start(i) : pause_bucket_start(1) - 1)] =
            statistics->bucket_counts[i];
    canvas_take_left(&canvas, 1);
    struct canvas caption = canvas_take_top(&canvas, 1);
    int column = canvas_printf(caption, 0, 0, ROLE_TEXT, "p50 %s  p99 %s  max %s",
                               spell_quantile(all, all->totals.p50).text,
                               spell_quantile(all, all->totals.p99).text,
                               spell_quantile(all, all->totals.max).text);
    if (all->ttsp.count > 0)
        canvas_printf(caption, 0, column, ROLE_DIM, "   TTSP p99 %s  max %s",
                      spell_pause_span(all->ttsp.p99, all->is_ttsp_lower_bound).text,
                      spell_worst_ttsp(all).text);
    histogram_draw(bars, canvas, -1);
}

void pane_draw(const struct safepoints_view *view, const struct app *app, enum pane pane,
               struct canvas canvas)
{
    const struct details_job *details = safepoints_details(view);
    const struct pause_statistics *statistics = safepoints_statistics(view);
    struct time_style style = safepoints_time_style(view, app);
    if (pane <= PANE_THREADS ? !details : !statistics || statistics->all.count == 0)
        return;
    if (pane == PANE_PAUSE)
        pause_card_draw(details, &style, canvas);
    else if (pane == PANE_HISTOGRAM)
        draw_histogram(statistics, canvas);
    else
        draw_list(view, app, pane, canvas);
}
