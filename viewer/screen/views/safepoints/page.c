#include "viewer/screen/views/safepoints/page.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/views/safepoints/chart.h"
#include "viewer/screen/views/safepoints/panes.h"
#include "viewer/screen/views/safepoints/phases.h"
#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/pane_tab.h"

#include <inttypes.h>

enum {
    PANE_WIDTH = 78,
    PANE_HEIGHT = 10,
    TALL_BODY = 30
};

struct page_layout {
    struct canvas notices, headline, chart, panes;
    int pane_columns, pane_rows;
};

/* The headline says which JVM is shown, and a JVM that is stuck matters whichever it is. */
static bool is_on_page(const struct safepoints_view *view, const struct pause_notice *notice)
{
    return notice->kind != NOTICE_SEVERAL_JVMS &&
           (notice->kind == NOTICE_STUCK || !notice->jvm_id || notice->jvm_id == view->jvm_id);
}

static char *notice_text(const struct pause_notice *notice, const struct snapshot *snapshot)
{
    if (notice->jvm_id && snapshot->jvms->len > 1)
        return g_strdup_printf("JVM %u: %s", notice->jvm_id, notice->text);
    return g_strdup(notice->text);
}

/* Returns how many rows they take, even where those are cut off. */
static int draw_notices(const struct safepoints_view *view, const struct app *app,
                        struct canvas canvas)
{
    const GArray *notices = safepoints_notices(view);
    int row = 0;
    canvas_take_left(&canvas, 1);
    for (unsigned i = 0; notices && i < notices->len; i++) {
        const struct pause_notice *notice = &g_array_index(notices, struct pause_notice, i);
        g_autofree char *text = notice_text(notice, app->snapshot);
        if (is_on_page(view, notice))
            row = canvas_paragraph(canvas, row,
                                   notice->kind == NOTICE_STUCK ? ROLE_ERROR : ROLE_ACCENT, text);
    }
    const char *more = with_keys("… {notices} shows all");
    if (row > canvas.height)
        canvas_text(canvas, canvas.height - 1, canvas.width - text_width(more), ROLE_KEY, more);
    return row;
}

void safepoints_show_notices(const struct safepoints_view *view, struct app *app)
{
    const GArray *notices = safepoints_notices(view);
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned i = 0; notices && i < notices->len; i++) {
        g_autofree char *text =
            notice_text(&g_array_index(notices, struct pause_notice, i), app->snapshot);
        append_safe_text(all, text, strlen(text));
        g_string_append(all, "\n\n");
    }
    if (all->len > 0)
        pager_open(app, "Before trusting these figures", all->str);
    else
        app_say(app, ROLE_TEXT, "There are no notices.");
}

static struct page_layout lay_out(const struct safepoints_view *view, const struct app *app)
{
    struct canvas rest = app->body;
    int wanted = draw_notices(view, app, canvas_take_top(&rest, 0));
    struct page_layout page = {
        .notices = canvas_take_top(&rest, MIN(wanted, rest.height < TALL_BODY ? 2 : 4))};
    page.headline = canvas_take_top(&rest, 1);
    page.chart = canvas_take_top(&rest, CHART_FRAME_ROWS + CLAMP(rest.height / 4, 1, 12));
    page.panes = rest;
    page.pane_columns = CLAMP(rest.width / PANE_WIDTH, 1, 2);
    page.pane_rows = CLAMP((rest.height + 3) / PANE_HEIGHT, 1, 3);
    return page;
}

int safepoints_list_height(const struct safepoints_view *view, const struct app *app)
{
    struct page_layout page = lay_out(view, app);
    return MAX(page.panes.height / page.pane_rows - 2, 1);
}

/* Its container, its process or else its file. */
static char *jvm_label(const struct jvm *jvm, uint32_t jvm_id, const struct snapshot *snapshot)
{
    if (jvm->name)
        return g_strdup(jvm->name);
    if (jvm->pid)
        return g_strdup_printf("pid %" PRId64, jvm->pid);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        if (snapshot->blocks[i].jvm_id == jvm_id)
            return g_path_get_basename(trace_name(snapshot->blocks[i].trace->trace));
    return g_strdup("no events");
}

static void draw_totals(const struct safepoints_view *view, struct canvas line, int column)
{
    const struct pause_statistics *statistics = safepoints_statistics(view);
    if (!statistics)
        return;
    const struct pause_totals *all = &statistics->all;
    double share = pause_share(statistics, all);
    column = canvas_printf(
        line, 0, column, ROLE_STRONG, "%s %s%s", spell_count((int64_t)all->count).text,
        view->kind == PAUSE_GC ? "GC pause" : "safepoint", all->count == 1 ? "" : "s");
    if (all->totals.count == 0)
        return;
    column = canvas_printf(line, 0, column, ROLE_TEXT, "  stopped %s",
                           spell_pause_span(all->sums[FIGURE_TOTAL], all->is_lower_bound).text);
    if (!isnan(share))
        column = canvas_printf(line, 0, column, ROLE_TEXT, ", %s of %s", spell_percent(share).text,
                               spell_span(statistics->span).text);
    g_autofree char *longest = g_strconcat(
        "  longest ", spell_pause_span(all->totals.max, all->is_lower_bound).text, NULL);
    if (column + text_width(longest) <= line.width)
        canvas_text(line, 0, column, ROLE_TEXT, longest);
}

static void draw_headline(const struct safepoints_view *view, const struct app *app,
                          struct canvas line)
{
    int column = 1;
    if (app->snapshot->jvms->len > 1) {
        g_autofree char *label = jvm_label(safepoints_jvm(view, app), view->jvm_id, app->snapshot);
        g_autofree char *safe = safe_text(label);
        int width = MIN(text_width(safe), line.width / 5);
        column = canvas_printf(line, 0, column, ROLE_HEADING, "JVM %u of %u ", view->jvm_id,
                               app->snapshot->jvms->len);
        canvas_cell(line, 0, column, width, ROLE_HEADING, label, FIT_KEEP_BOTH);
        column += width + 2;
    }
    draw_totals(view, line, column);
}

/* Where a screen has room for one pane, its rule names them all. */
static void draw_titled_pane(const struct safepoints_view *view, const struct app *app,
                             enum pane pane, struct canvas canvas, bool is_alone)
{
    struct canvas rule = canvas_take_top(&canvas, 1);
    canvas_rule(rule, 0, NULL);
    int column = 1;
    for (enum pane named = 0; named < PANE_COUNT; named++)
        if (is_alone || named == pane)
            column = pane_tab_draw(rule, column, pane_name(named), (int)named - (int)view->pane,
                                   ROLE_HEADING);
    unsigned count = pane_row_count(view, pane);
    if ((int)count >= canvas.height)
        canvas_printf(rule, 0, column + 1, ROLE_DIM, " %u rows ", count);
    pane_draw(view, app, pane, canvas);
}

static void draw_panes(const struct safepoints_view *view, const struct app *app,
                       const struct page_layout *page)
{
    unsigned at_once = (unsigned)(page->pane_columns * page->pane_rows);
    enum pane pane = MIN(view->pane / at_once * at_once, PANE_COUNT - at_once);
    struct canvas rest = page->panes;
    for (int rows = page->pane_rows; rows > 0; rows--) {
        struct canvas band = canvas_take_top(&rest, (rest.height + rows - 1) / rows);
        for (int columns = page->pane_columns; columns > 0; columns--) {
            draw_titled_pane(view, app, pane++, canvas_take_left(&band, band.width / columns),
                             at_once == 1);
            canvas_take_left(&band, 1);
        }
    }
}

static const char *reason_for_no_pauses(const struct safepoints_view *view, const struct app *app)
{
    const GArray *notices = safepoints_notices(view);
    for (unsigned i = 0; notices && i < notices->len; i++) {
        const struct pause_notice *notice = &g_array_index(notices, struct pause_notice, i);
        if (notice->kind == NOTICE_NO_PAUSES && app->indexer)
            return "No pauses have been read yet.";
        if (notice->kind == NOTICE_NO_PAUSES && i == 0)
            return notice->text;
    }
    return view->jvm_id && view->jvm_id <= app->snapshot->jvms->len ? NULL : "";
}

void safepoints_draw(struct view *base, const struct app *app, struct canvas canvas)
{
    const struct safepoints_view *view = (const struct safepoints_view *)base;
    const char *reason = reason_for_no_pauses(view, app);
    if (reason) {
        canvas_notice(canvas, reason);
        return;
    }
    struct page_layout page = lay_out(view, app);
    draw_notices(view, app, page.notices);
    draw_headline(view, app, page.headline);
    chart_draw(view, page.chart);
    draw_panes(view, app, &page);
}
