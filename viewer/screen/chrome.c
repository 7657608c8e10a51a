#include "viewer/screen/chrome.h"

#include "index/query/density.h"
#include "index/query/scan.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/address.h"
#include "viewer/screen/indexer.h"
#include "viewer/screen/live.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/widgets/hints.h"

enum {
    LEAST_HEIGHT = 12,
    LEAST_WIDTH = 60,
    HEADER_ROWS = 2,
    FOOTER_ROWS = 1
};

struct count_job {
    struct job job;
    uint64_t count;
};

struct density_job {
    struct job job;
    unsigned columns;
    uint64_t *counts;
};

static void count_events(struct job *job)
{
    g_autofree uint64_t *counts =
        scan_count_by_type(job->snapshot, &job->selection, &job->progress);
    for (unsigned i = 0; counts && i < job->snapshot->types->len; i++)
        if (selection_counts(&job->selection, job->snapshot->types->pdata[i]))
            ((struct count_job *)job)->count += counts[i];
}

static void measure_density(struct job *job)
{
    struct density_job *density = (struct density_job *)job;
    struct span whole = whole_span(job->snapshot);
    struct axis axis = {whole.from, whole.to, density->columns};
    density->counts = density_compute(job->snapshot, &job->selection, &axis, &job->progress);
}

static void density_clear(struct job *job)
{
    g_free(((struct density_job *)job)->counts);
}

static const struct job_ops count_ops = {.run = count_events};
static const struct job_ops density_ops = {.run = measure_density, .clear = density_clear};

static unsigned density_columns(int screen_width)
{
    return (unsigned)MAX(screen_width - 60, screen_width / 5) / 2 + 6;
}

void chrome_lay_out(struct app *app, struct canvas screen)
{
    bool fits = screen.height >= LEAST_HEIGHT && screen.width >= LEAST_WIDTH;
    canvas_take_top(&screen, HEADER_ROWS);
    canvas_take_bottom(&screen, FOOTER_ROWS);
    app->body = fits ? screen : (struct canvas){0};
}

void chrome_request(struct app *app)
{
    unsigned columns = density_columns(app->body.width);
    if (slot_is_stale(&app->count, app, "count")) {
        struct count_job *job = g_new0(struct count_job, 1);
        slot_ask(&app->count, app, &job->job, &count_ops);
    }
    if (slot_is_stale_at_any_range(&app->density, app, "%u", columns)) {
        struct density_job *job = g_new0(struct density_job, 1);
        job->columns = columns;
        slot_ask(&app->density, app, &job->job, &density_ops);
    }
}

static char *status_text(const struct app *app)
{
    if (app->indexer) {
        const struct progress *progress = &app->indexer->progress;
        if (progress->total == 0)
            return g_strdup_printf("reading %s", spell_bytes((double)progress->done).text);
        return g_strdup_printf("indexing %d%%",
                               (int)MIN(100 * progress->done / progress->total, 99));
    }
    if (app->workers.unfinished > 0 && !live_is_refreshing(app))
        return g_strdup("working");
    return g_strdup(app->snapshot->damage->len > 0 ? "! damaged" : "");
}

static char *traces_title(const struct workspace *workspace)
{
    g_autofree char *name = g_path_get_basename(trace_name(&workspace->traces[0]));
    g_autofree char *safe = safe_text(name);
    return workspace->trace_count > 1 ? g_strdup_printf("%s +%u", safe, workspace->trace_count - 1)
                                      : g_steal_pointer(&safe);
}

enum {
    LEAST_TITLE_WIDTH = 12,
    TITLE_WIDTH_IN_STRIP = 24
};

/* From the roomiest. Each keeps the tabs in place whichever is current. */
enum tab_style {
    TABS_APART, /* " 1 Overview [2 Timeline] 3 Threads " */
    TABS_CLOSE, /* " 1 Overview[2 Timeline]3 Threads ", which fits 80 columns */
    TABS_TIGHT  /* " 1Over[2Time]3Thre " */
};

static char *tab_text(const struct app *app, unsigned place, enum tab_style style)
{
    const struct view_ops *ops = views[place];
    g_autofree char *key = action_key_name(ops->shown_by);
    g_autofree char *label =
        g_strdup_printf(style == TABS_TIGHT ? "%s%.4s" : "%s %s", key, ops->name);
    if (ops == app->view->ops)
        return g_strconcat("[", label, "]", NULL);
    bool follows_current = place > 0 && views[place - 1] == app->view->ops;
    return g_strconcat(style == TABS_APART || !follows_current ? " " : "", label,
                       style == TABS_APART || !views[place + 1] ? " " : "", NULL);
}

static int measure_tabs(const struct app *app, enum tab_style style)
{
    int width = 0;
    for (unsigned place = 0; views[place]; place++) {
        g_autofree char *text = tab_text(app, place, style);
        width += text_width(text);
    }
    return width;
}

static enum tab_style choose_tab_style(const struct app *app, const char *title)
{
    if (measure_tabs(app, TABS_APART) + text_width(title) + 2 <= app->body.width)
        return TABS_APART;
    return measure_tabs(app, TABS_CLOSE) <= app->body.width ? TABS_CLOSE : TABS_TIGHT;
}

/* Returns the column after them. */
static int draw_tabs(const struct app *app, struct canvas line, int column, enum tab_style style)
{
    for (unsigned place = 0; views[place]; place++) {
        g_autofree char *text = tab_text(app, place, style);
        mouse_offer_action(canvas_part(line, 0, column, column + text_width(text)),
                           views[place]->shown_by);
        column = canvas_text(line, 0, column, views[place] == app->view->ops ? ROLE_TAB : ROLE_BAR,
                             text);
    }
    return column;
}

/* The whole trace's activity, with brackets around the range. Returns the column after it. */
static int draw_density(const struct app *app, struct canvas canvas, int column)
{
    const struct density_job *density = (const struct density_job *)app->density.answer;
    struct span whole = whole_span(app->snapshot);
    struct span range = focus_span(&app->focus, app->snapshot);
    struct axis axis = {whole.from, whole.to, density_columns(app->body.width)};
    uint64_t most = 1;
    for (unsigned i = 0; density && i < density->columns; i++)
        most = MAX(most, density->counts[i]);
    for (unsigned i = 0; i < axis.columns; i++) {
        uint64_t count = density && i < density->columns ? density->counts[i] : 0;
        unsigned first = axis_column(&axis, range.from);
        unsigned last = axis_column(&axis, range.to - 1);
        if (i == first)
            column = canvas_text(canvas, 0, column, ROLE_ACCENT, "[");
        column = canvas_text(canvas, 0, column, i >= first && i <= last ? ROLE_ACCENT : ROLE_DIM,
                             level_glyph(sqrt((double)count / (double)most)));
        if (i == last)
            column = canvas_text(canvas, 0, column, ROLE_ACCENT, "]");
    }
    return column;
}

static char *restrictions_text(const struct focus *focus)
{
    GString *text = g_string_new(NULL);
    if (focus->feedlets)
        g_string_append_printf(text, "  only %s", focus->feedlets_label);
    if (focus->filter)
        g_string_append_printf(text, "  / %s", filter_text(focus->filter));
    g_autofree char *types = spell_chosen_types(focus);
    if (types)
        g_string_append_printf(text, "  --events %s", types);
    return g_string_free(text, false);
}

/* The time of day; or the date, if the trace is longer than a day. */
static struct spelling spell_end(const struct app *app, int64_t ts)
{
    int64_t length = span_length(whole_span(app->snapshot));
    bool is_brief = length < 2 * SECOND && app->time_style.clock != CLOCK_BYTES;
    if (length < G_TIME_SPAN_DAY * 1000 || app->time_style.clock != CLOCK_WALL)
        return spell_time(&app->time_style, ts, is_brief ? 3 : 0);
    return spell_date(&app->time_style, ts);
}

/* Takes its room from the right of `canvas`. */
static void draw_live_status(const struct app *app, struct canvas *canvas)
{
    g_autofree char *status = live_status(app);
    canvas_printf(canvas_take_right(canvas, text_width(status) + 2), 0, 0,
                  live_is_sliding(app) ? ROLE_ACCENT : ROLE_WARNING, " %s ", status);
}

static void draw_strip(const struct app *app, struct canvas canvas)
{
    const struct count_job *count = (const struct count_job *)app->count.answer;
    struct span whole = whole_span(app->snapshot);
    g_autofree char *restrictions = restrictions_text(&app->focus);
    if (app->live)
        draw_live_status(app, &canvas);
    if (app->snapshot->end_ts == 0 && app->snapshot->event_count == 0)
        return;
    int column = 0;
    /* On a narrow screen, what is selected matters more than when the trace began and ended. */
    bool has_room = canvas.left == 0 && ((!*restrictions && !app->live) || app->body.width >= 120);
    bool has_times = app->time_style.clock != CLOCK_NONE;
    if (has_room && has_times)
        column = canvas_printf(canvas, 0, column, ROLE_DIM, " %s", spell_end(app, whole.from).text);
    column = draw_density(app, canvas, column + 1) + 1;
    if (has_room && has_times)
        column = canvas_printf(canvas, 0, column, ROLE_DIM, "%s  ", spell_end(app, whole.to).text);
    if (app->focus.is_zoomed && has_times)
        column = canvas_printf(canvas, 0, column, ROLE_ACCENT, "%s of ",
                               spell_length(&app->time_style, span_length(app->focus.range)).text);
    column = canvas_text(canvas, 0, column, ROLE_TEXT,
                         has_times ? spell_length(&app->time_style, span_length(whole)).text
                                   : "no times");
    g_autofree char *events =
        count ? g_strdup_printf(" %s event%s ", spell_count((int64_t)count->count).text,
                                count->count == 1 ? "" : "s")
              : g_strdup("");
    int events_column = canvas.width - text_width(events);
    canvas_cell(canvas, 0, column, events_column - column, ROLE_WARNING, restrictions, FIT_LEFT);
    canvas_text(canvas, 0, events_column, ROLE_TEXT, events);
}

/* In the strip it covers the number of events, which is seldom final while there is a status. */
static void draw_status(const char *status, struct canvas after_tabs, struct canvas strip)
{
    int width = text_width(status) + 2;
    bool is_after_tabs = after_tabs.width >= width;
    enum role role = *status == '!' ? ROLE_ERROR : is_after_tabs ? ROLE_BAR : ROLE_WARNING;
    if (!is_after_tabs)
        width = MAX(width, (int)strlen(" 10,000,000 events "));
    struct canvas place = canvas_take_right(is_after_tabs ? &after_tabs : &strip, width);
    if (*status)
        canvas_cell(place, 0, 0, width - 1, role, status, FIT_RIGHT);
}

/* Takes its room from the strip, where what is selected matters more. */
static void draw_title_in_strip(const struct app *app, struct canvas *strip, const char *title)
{
    if (app->focus.filter || app->focus.feedlets || app->focus.types || app->live)
        return;
    int width = MIN(text_width(title), TITLE_WIDTH_IN_STRIP - 6 * app->focus.is_zoomed);
    canvas_cell(canvas_take_left(strip, width + 1), 0, 1, width, ROLE_STRONG, title, FIT_KEEP_BOTH);
}

/* The title and the status go beside the tabs where there is room, and else into the strip. */
static void draw_header(const struct app *app, struct canvas line, struct canvas strip)
{
    g_autofree char *title = traces_title(app->workspace);
    g_autofree char *status = status_text(app);
    enum tab_style style = choose_tab_style(app, title);
    int title_width = MIN(text_width(title), line.width - measure_tabs(app, style) - 2);
    bool has_title = title_width >= MIN(text_width(title), LEAST_TITLE_WIDTH);
    canvas_repeat(line, 0, 0, line.width, ROLE_BAR, " ");
    if (has_title)
        canvas_cell(line, 0, 1, title_width, ROLE_BAR, title, FIT_KEEP_BOTH);
    else
        draw_title_in_strip(app, &strip, title);
    canvas_take_left(&line, draw_tabs(app, line, has_title ? title_width + 2 : 0, style));
    draw_strip(app, strip);
    draw_status(status, line, strip);
}

static void draw_footer(const struct app *app, struct canvas canvas)
{
    if (app->message) {
        canvas_cell(canvas, 0, 1, canvas.width - 1, app->message_role, app->message, FIT_LEFT);
        return;
    }
    static const struct hint help = {ACTION_HELP, "help", NULL};
    static const struct hint quit = {ACTION_QUIT, "quit", NULL};
    if (!app->view->ops->is_typing || !app->view->ops->is_typing(app->view)) {
        struct canvas corner = canvas_take_right(&canvas, hint_width(&help) + hint_width(&quit));
        hint_draw(corner, hint_draw(corner, 1, &help), &quit);
    }
    int column = 1;
    for (const struct hint *hint = app->view->ops->hints(app->view); hint->text; hint++)
        column = hint_draw(canvas, column, hint);
}

void chrome_draw_hints(const struct app *app, struct canvas screen, const struct hint *hints)
{
    struct canvas canvas = canvas_take_bottom(&screen, FOOTER_ROWS);
    if (app->message)
        return;
    canvas_clear(canvas);
    for (int column = 1; hints->text; hints++)
        column = hint_draw(canvas, column, hints);
}

bool chrome_draw(const struct app *app, struct canvas screen)
{
    if (app->body.width == 0) {
        g_autofree char *text = g_strdup_printf(
            "The window is too small; 80x24 will do. %s quits.",
            *action_keys(ACTION_QUIT) ? action_keys(ACTION_QUIT) : action_keys(ACTION_INTERRUPT));
        canvas_paragraph(screen, 0, ROLE_TEXT, text);
        return false;
    }
    struct canvas tabs = canvas_take_top(&screen, 1);
    draw_header(app, tabs, canvas_take_top(&screen, 1));
    draw_footer(app, canvas_take_bottom(&screen, FOOTER_ROWS));
    return true;
}
