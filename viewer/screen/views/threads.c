#include "viewer/screen/views/threads.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/lanes/lane_list.h"
#include "viewer/screen/views/threads/tabulate.h"
#include "viewer/screen/widgets/grid.h"
#include "viewer/screen/widgets/histogram.h"

#include <inttypes.h>

enum {
    FIGURE_WIDTH = 8,
    NO_BAR = -1,
    WIDE_SCREEN = 120, /* from here on there is room for every column, and for the list of types */
    TYPE_LIST_WIDTH = 70
};

struct threads_view {
    struct view view;
    struct lane_list lanes;
    struct slot durations;
    char *type;     /* the histogram's, if the user chose one */
    int bar_number; /* the bar under the cursor + 1; 0 for none */
};

struct durations_job {
    struct job job;
    GArray *feedlets;
    char *label;
    GArray *durations;
};

struct threads_layout {
    struct canvas titles, rows, details;
    int label_width, strip_left;
    enum lane_order last_figure;
};

static const char *const titles[LANE_ORDER_COUNT] = {
    [LANES_BY_NAME] = "Thread",     [LANES_BY_EVENTS] = "Events", [LANES_BY_SAMPLES] = "Samples",
    [LANES_BY_BLOCKED] = "Blocked", [LANES_BY_IO] = "I/O",        [LANES_BY_WAITING] = "Parked",
    [LANES_BY_LONGEST] = "Longest"};

static struct threads_layout lay_out(const struct threads_view *threads, struct canvas body)
{
    struct threads_layout layout = {.titles = canvas_take_top(&body, 1)};
    layout.details = canvas_take_bottom(&body, CLAMP(body.height * 2 / 5, 5, 16));
    layout.rows = body;
    layout.label_width = CLAMP(lane_list_label_width(&threads->lanes), 12, body.width / 6 + 11);
    layout.last_figure = body.width >= WIDE_SCREEN ? LANES_BY_LONGEST : LANES_BY_WAITING;
    int figures = (int)(layout.last_figure - LANES_BY_NAME) * FIGURE_WIDTH;
    layout.strip_left = MIN(layout.label_width + figures + 3, body.width - 2);
    return layout;
}

static void measure(struct job *job)
{
    struct durations_job *durations = (struct durations_job *)job;
    job->selection.feedlets = durations->feedlets;
    durations->durations = durations_compute(job->snapshot, &job->selection, &job->progress);
}

static void durations_job_clear(struct job *job)
{
    struct durations_job *durations = (struct durations_job *)job;
    g_clear_pointer(&durations->durations, g_array_unref);
    g_array_unref(durations->feedlets);
    g_free(durations->label);
}

static void request(struct view *view, struct app *app)
{
    static const struct job_ops ops = {.run = measure, .clear = durations_job_clear};
    struct threads_view *threads = (struct threads_view *)view;
    struct threads_layout layout = lay_out(threads, app->body);
    lane_list_request(&threads->lanes, app, layout.rows.height,
                      (unsigned)(layout.rows.width - layout.strip_left - 1), true);
    const struct lane *lane = lane_list_current(&threads->lanes);
    if (!lane || threads->lanes.lanes.pending || threads->lanes.strips.pending ||
        !slot_is_stale(&threads->durations, app, "%" PRIu64, lane_key(lane)))
        return;
    struct durations_job *job = g_new0(struct durations_job, 1);
    job->feedlets = lane_feedlets(lane);
    job->label = lane_list_label(&threads->lanes, lane);
    slot_ask(&threads->durations, app, &job->job, &ops);
}

/* The chosen type's durations if the thread has any, or else its first; NULL if it has none. */
static const struct durations *shown_durations(const struct threads_view *threads, unsigned *place)
{
    const struct durations_job *job = (const struct durations_job *)threads->durations.answer;
    *place = 0;
    if (!job || job->durations->len == 0)
        return NULL;
    const struct durations *all = &g_array_index(job->durations, struct durations, 0);
    for (unsigned i = 0; i < job->durations->len; i++)
        if (g_strcmp0(all[i].type->name, threads->type) == 0)
            *place = i;
    return &all[*place];
}

static int shown_bar(const struct threads_view *threads, const struct durations *durations)
{
    int bar = threads->bar_number - 1;
    return durations && bar >= 0 && durations->bars[bar] > 0 ? bar : NO_BAR;
}

static struct spelling spell_figure(const struct thread_total *total, enum lane_order figure)
{
    int64_t number = thread_figure(total, figure);
    if (number == 0)
        return (struct spelling){"-"};
    return figure > LANES_BY_SAMPLES ? spell_span(number) : spell_brief_count(number);
}

static void draw_figures(const struct threads_view *threads, const struct threads_layout *layout,
                         enum lane_order figure)
{
    static const enum role roles[LANE_ORDER_COUNT] = {[LANES_BY_SAMPLES] = ROLE_RUNNING,
                                                      [LANES_BY_BLOCKED] = ROLE_BLOCKED,
                                                      [LANES_BY_IO] = ROLE_IO,
                                                      [LANES_BY_WAITING] = ROLE_WAITING};
    const struct lane_list *lanes = &threads->lanes;
    int left = layout->label_width + (int)(figure - LANES_BY_EVENTS) * FIGURE_WIDTH;
    g_autofree char *title = g_strconcat(lanes->order == figure ? "▼" : "", titles[figure], NULL);
    canvas_cell(layout->titles, 0, left, FIGURE_WIDTH, ROLE_HEADING, title, FIT_RIGHT);
    for (int row = 0; row < layout->rows.height; row++) {
        const struct lane *lane = lane_list_at(lanes, lanes->list.top + row);
        if (lane)
            canvas_cell(layout->rows, row, left, FIGURE_WIDTH,
                        thread_figure(lane->total, figure) ? roles[figure] : ROLE_BORDER,
                        spell_figure(lane->total, figure).text, FIT_RIGHT);
    }
}

static void draw_table(const struct threads_view *threads, const struct threads_layout *layout)
{
    const struct lane_list *lanes = &threads->lanes;
    struct canvas rest = layout->rows;
    canvas_printf(layout->titles, 0, 3, ROLE_HEADING, "%s%s", titles[LANES_BY_NAME],
                  lanes->order == LANES_BY_NAME ? "▲" : "");
    canvas_text(layout->titles, 0, layout->strip_left, ROLE_HEADING, "Activity");
    mouse_offer_rows(rest, lane_list_count(lanes) - lanes->list.top,
                     lanes->list.row - lanes->list.top);
    lane_list_draw_labels(lanes, canvas_take_left(&rest, layout->label_width), true);
    canvas_take_left(&rest, layout->strip_left - layout->label_width);
    lane_list_draw_strips(lanes, canvas_take_left(&rest, rest.width - 1));
    for (enum lane_order figure = LANES_BY_EVENTS; figure <= layout->last_figure; figure++)
        draw_figures(threads, layout, figure);
}

static void draw_types(const GArray *all, unsigned current, struct canvas canvas)
{
    static const struct grid_column columns[] = {{"Type", FIT_KEEP_END, 0}, {"Count", FIT_RIGHT, 0},
                                                 {"Total", FIT_RIGHT, 0},   {"p50", FIT_RIGHT, 0},
                                                 {"p99", FIT_RIGHT, 0},     {"Max", FIT_RIGHT, 0}};
    struct list list = {.row = current};
    list_fit(&list, all->len, canvas.height - 1);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (int64_t i = list.top; i < all->len; i++) {
        const struct durations *durations = &g_array_index(all, struct durations, i);
        const struct distribution *figures = &durations->distribution;
        const int64_t spans[] = {durations->total, figures->p50, figures->p99, figures->max};
        g_ptr_array_add(cells, g_strdup(type_short_name(durations->type->name)));
        g_ptr_array_add(cells, g_strdup(spell_count((int64_t)figures->count).text));
        for (size_t span = 0; span < G_N_ELEMENTS(spans); span++)
            g_ptr_array_add(cells, g_strdup(spell_span(spans[span]).text));
    }
    struct grid grid = {columns,
                        G_N_ELEMENTS(columns),
                        (char **)cells->pdata,
                        all->len - (unsigned)list.top,
                        (int)(list.row - list.top),
                        -1};
    grid_draw(&grid, canvas, &(unsigned){0});
    canvas_take_top(&canvas, 1);
    mouse_offer_rows_by(canvas, grid.row_count, grid.cursor_row, ACTION_PREVIOUS_PANE,
                        ACTION_NEXT_PANE);
}

static void draw_caption(const struct durations *durations, int bar, struct canvas line)
{
    const struct distribution *figures = &durations->distribution;
    if (bar == NO_BAR)
        canvas_printf(line, 0, 0, ROLE_TEXT, "count %s   total %s   p50 %s   p99 %s   max %s",
                      spell_count((int64_t)figures->count).text, spell_span(durations->total).text,
                      spell_span(figures->p50).text, spell_span(figures->p99).text,
                      spell_span(figures->max).text);
    else
        canvas_printf(line, 0, 0, ROLE_ACCENT, "%s of %s took from %s to %s; %s lists them",
                      spell_count((int64_t)durations->bars[bar]).text,
                      spell_count((int64_t)figures->count).text,
                      spell_bound(duration_bar_start((unsigned)bar)).text,
                      spell_bound(duration_bar_start((unsigned)bar + 1)).text, with_keys("{open}"));
}

static void draw_details(const struct threads_view *threads, struct canvas canvas)
{
    const struct durations_job *job = (const struct durations_job *)threads->durations.answer;
    unsigned place;
    const struct durations *durations = shown_durations(threads, &place);
    struct canvas rule = canvas_take_top(&canvas, 1);
    if (!durations) {
        canvas_rule(rule, 0, job ? job->label : NULL);
        canvas_notice(canvas,
                      job ? "No event here has a duration. Short waits are recorded with, for "
                            "example, -XX:StartFlightRecording=jdk.ThreadPark#threshold=0"
                          : "");
        return;
    }
    g_autofree char *title = g_strdup_printf("%s: %s (type %u of %u)", job->label,
                                             durations->type->name, place + 1, job->durations->len);
    canvas_rule(rule, 0, title);
    if (canvas.width >= WIDE_SCREEN + TYPE_LIST_WIDTH / 3)
        draw_types(job->durations, place, canvas_take_left(&canvas, TYPE_LIST_WIDTH));
    canvas_take_left(&canvas, 2);
    draw_caption(durations, shown_bar(threads, durations), canvas_take_top(&canvas, 1));
    histogram_draw(durations->bars, canvas, shown_bar(threads, durations));
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    const struct threads_view *threads = (const struct threads_view *)view;
    struct threads_layout layout = lay_out(threads, canvas);
    if (lane_list_count(&threads->lanes) == 0) {
        canvas_notice(canvas, no_lanes_reason(app));
        return;
    }
    draw_table(threads, &layout);
    draw_details(threads, layout.details);
}

static void narrow_to_bar(struct app *app, int bar)
{
    g_autofree char *below =
        g_strconcat("dur < ", spell_bound(duration_bar_start((unsigned)bar + 1)).text, NULL);
    g_autofree char *term = g_strdup_printf(
        "dur >= %s and %s", spell_bound(duration_bar_start((unsigned)bar)).text, below);
    narrow(app, bar > 0 ? term : below);
}

static void list_events(struct threads_view *threads, struct app *app, const struct lane *lane)
{
    const struct durations *durations = shown_durations(threads, &(unsigned){0});
    int bar = threads->durations.pending ? NO_BAR : shown_bar(threads, durations);
    app_remember(app);
    lane_list_choose(&threads->lanes, lane, &app->focus);
    if (bar != NO_BAR)
        narrow_to_bar(app, bar);
    show_events_of(app, bar != NO_BAR ? durations->type->name : NULL);
}

static void copy_row(const struct threads_view *threads, struct app *app, const struct lane *lane)
{
    g_autofree char *label = lane_list_label(&threads->lanes, lane);
    g_autoptr(GString) text = g_string_new(NULL);
    append_safe_text(text, label, strlen(label));
    for (enum lane_order figure = LANES_BY_EVENTS; figure < LANE_ORDER_COUNT; figure++)
        g_string_append_printf(text, "  %s %s", titles[figure],
                               spell_figure(lane->total, figure).text);
    app_copy(app, text->str);
}

static bool act_on_histogram(struct threads_view *threads, enum action action)
{
    const struct durations_job *job = (const struct durations_job *)threads->durations.answer;
    unsigned place;
    const struct durations *durations = shown_durations(threads, &place);
    int bar = shown_bar(threads, durations);
    if (durations && (action == ACTION_LEFT || action == ACTION_RIGHT)) {
        threads->bar_number = 1 + histogram_step(durations->bars, bar, action == ACTION_RIGHT);
    } else if (durations && (action == ACTION_PREVIOUS_PANE || action == ACTION_NEXT_PANE)) {
        unsigned count = job->durations->len;
        place = (place + (action == ACTION_NEXT_PANE ? 1 : count - 1)) % count;
        g_free(threads->type);
        threads->type = g_strdup(g_array_index(job->durations, struct durations, place).type->name);
        threads->bar_number = 0;
    } else if (action == ACTION_BACK && bar != NO_BAR) {
        threads->bar_number = 0;
    } else {
        return false;
    }
    return true;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct threads_view *threads = (struct threads_view *)view;
    const struct lane *lane = lane_list_current(&threads->lanes);
    if (lane && (action == ACTION_OPEN || action == ACTION_LIST_EVENTS))
        list_events(threads, app, lane);
    else if (lane && action == ACTION_COPY)
        copy_row(threads, app, lane);
    else if (lane_list_act(&threads->lanes, app, action))
        threads->bar_number = 0;
    else
        return act_on_histogram(threads, action);
    return true;
}

static const struct hint *hints(G_GNUC_UNUSED const struct view *view)
{
    static const struct hint usual[] = {{ACTION_LEFT, "bar", "h/l"},
                                        {ACTION_NEXT_PANE, "type", "[/]"},
                                        {ACTION_OPEN, "events", NULL},
                                        {ACTION_SORT_LEFT, "sort", "</>"},
                                        {ACTION_FOLD, "fold", NULL},
                                        {ACTION_CHOOSE_THREAD, "only this thread", NULL},
                                        {ACTION_FILTER, "filter", NULL},
                                        {ACTION_BACK, "back", NULL},
                                        {0}};
    return usual;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct threads_view *threads = (const struct threads_view *)view;
    lane_list_save(&threads->lanes, state);
    if (threads->type)
        g_key_file_set_string(state, VIEW_STATE, "type", threads->type);
    if (threads->bar_number)
        g_key_file_set_integer(state, VIEW_STATE, "bar", threads->bar_number);
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct threads_view *threads = (struct threads_view *)view;
    lane_list_restore(&threads->lanes, state);
    g_free(threads->type);
    threads->type = g_key_file_get_string(state, VIEW_STATE, "type", NULL);
    int bar_number = g_key_file_get_integer(state, VIEW_STATE, "bar", NULL);
    threads->bar_number = CLAMP(bar_number, 0, DURATION_BARS);
}

static void clear(struct view *view)
{
    struct threads_view *threads = (struct threads_view *)view;
    lane_list_clear(&threads->lanes);
    slot_clear(&threads->durations);
    g_free(threads->type);
}

static const struct setting settings[] = {{"order", SETTING_CHOICE, lane_order_choice},
                                          {"pool", SETTING_NUMBER, NULL},
                                          {"feedlet", SETTING_NUMBER, NULL},
                                          {"type", SETTING_TEXT, NULL},
                                          {"bar", SETTING_NUMBER, NULL},
                                          {0}};

const struct view_ops threads_view = {
    .name = "Threads",
    .shown_by = ACTION_THREADS,
    .state_size = sizeof(struct threads_view),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = threads_tabulate,
};
