#include "viewer/screen/views/events/details.h"

#include "index/filter/subject.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/events/cells.h"
#include "viewer/screen/views/events/lines.h"
#include "viewer/screen/views/events/rows.h"
#include "viewer/screen/widgets/pager.h"

#include <inttypes.h>

enum {
    WIDEST_NAME = 32,
    WIDTH_FOR_TWO_COLUMNS = 110,
    FOOTNOTE_ROWS = 3 /* with its rule */
};

void details_request(struct events *events, struct app *app)
{
    static const struct job_ops ops = {.run = details_job_run, .clear = details_job_clear};
    const struct table_row *row = rows_current(events);
    if (row && slot_is_stale(&events->details.slot, app, "%" PRId64, row->event_id)) {
        struct details_job *job = g_new0(struct details_job, 1);
        job->row = *row;
        job->shows_secrets = app->options->shows_secrets;
        slice_job_ask(&job->base, &ops, &events->details.slot, events, app);
    }
}

static const struct details_job *answer_of(const struct events *events)
{
    return (const struct details_job *)events->details.slot.answer;
}

static int name_width(const struct details_job *details, int room)
{
    int width = 0;
    for (unsigned i = 0; i < details->field_count; i++)
        width = MAX(width, (int)strlen(line_at(details, i)->name));
    return MIN(width, MIN(WIDEST_NAME, room / 2));
}

static void draw_line(const struct line *line, struct canvas row, int indent)
{
    if (line->name)
        canvas_cell(row, 0, 1, indent, ROLE_DIM, line->name, FIT_KEEP_END);
    else
        canvas_text(row, 0, 1, ROLE_DIM, "at");
    int column = line->name ? indent + 3 : (int)strlen(" at ");
    enum role role = line->is_application ? ROLE_STRONG : ROLE_TEXT;
    canvas_cell(row, 0, column, row.width - column - 1, role, line->text,
                line->name ? FIT_KEEP_BOTH : FIT_KEEP_END);
}

static char *stack_title(const struct details_job *details)
{
    unsigned count = details->lines->len - details->field_count;
    return g_strdup_printf("Stack, %u frame%s%s", count, count == 1 ? "" : "s",
                           details->is_truncated ? ", cut off by the JVM" : "");
}

static struct line preview_line(const struct details_job *details, unsigned place)
{
    struct line line = *line_at(details, place);
    line.text = line.preview ? line.preview : line.text;
    return line;
}

static void draw_some(const struct details_job *details, struct canvas canvas, unsigned first,
                      unsigned end)
{
    int indent = name_width(details, canvas.width);
    for (unsigned i = first; i < end && canvas.height > 0; i++) {
        struct canvas row = canvas_take_top(&canvas, 1);
        struct line line = preview_line(details, i);
        if (canvas.height == 0 && i + 1 < end)
            canvas_printf(row, 0, 1, ROLE_DIM, "… %u more", end - i);
        else
            draw_line(&line, row, indent);
    }
}

/* The application's own frame matters most, so the JDK's between it and the top give way. */
static void draw_some_frames(const struct details_job *details, struct canvas canvas)
{
    unsigned first = details->field_count;
    unsigned end = details->lines->len;
    unsigned own = first;
    while (own < end && !line_at(details, own)->is_application)
        own++;
    if (own < end && (int)(own - first) > canvas.height - 2 && canvas.height >= 4) {
        int own_rows = MIN((int)(end - own), canvas.height / 2);
        draw_some(details, canvas_take_top(&canvas, canvas.height - own_rows), first, own);
        first = own;
    }
    draw_some(details, canvas, first, end);
}

/* The event's own fields as running text; the table has the others. Returns the rows it took. */
static int draw_fields_briefly(const struct details_job *details, struct canvas canvas)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < details->field_count; i++) {
        struct line line = preview_line(details, i);
        if (*line.text && subject_kind_named(line.name) == SUBJECT_FIELD)
            g_string_append_printf(text, "%s%s=%s", text->len ? "  " : "", line.name, line.text);
    }
    canvas_take_left(&canvas, 1);
    return text->len ? MIN(canvas_paragraph(canvas, 0, ROLE_TEXT, text->str), canvas.height) : 0;
}

void details_draw_preview(const struct events *events, struct canvas canvas)
{
    const struct details_job *details = answer_of(events);
    if (!details)
        return;
    bool has_stack = details->lines->len > details->field_count;
    bool is_wide = canvas.width >= WIDTH_FOR_TWO_COLUMNS;
    if (is_wide && has_stack) {
        struct canvas right = canvas_take_right(&canvas, canvas.width * 11 / 20);
        g_autofree char *title = stack_title(details);
        canvas_rule(canvas_take_top(&right, 1), 0, title);
        draw_some_frames(details, right);
    }
    canvas_rule(canvas_take_top(&canvas, 1), 0, details->title);
    bool shares_room = has_stack && !is_wide;
    if (!shares_room && details->field_count <= (unsigned)canvas.height) {
        draw_some(details, canvas, 0, details->field_count);
    } else {
        struct canvas fields = canvas;
        fields.height = shares_room ? canvas.height / 3 : canvas.height;
        canvas_take_top(&canvas, draw_fields_briefly(details, fields));
        if (shares_room)
            draw_some_frames(details, canvas);
    }
}

static void draw_footnote(const struct line *line, struct canvas canvas)
{
    canvas_rule(canvas_take_top(&canvas, 1), 0, NULL);
    canvas_take_left(&canvas, 1);
    canvas_paragraph(canvas, 0, ROLE_DIM, line->note);
}

void details_draw(struct events *events, struct canvas canvas)
{
    const struct details_job *details = answer_of(events);
    struct list *list = &events->details.list;
    if (!details || details->lines->len == 0)
        return;
    canvas_rule(canvas_take_top(&canvas, 1), 0, details->title);
    int indent = name_width(details, canvas.width);
    struct canvas footnote = canvas_take_bottom(&canvas, FOOTNOTE_ROWS);
    list_fit(list, details->lines->len, canvas.height - 1); /* one row is the stack's title */
    draw_footnote(line_at(details, list->row), footnote);
    for (int64_t i = list->top; i < details->lines->len && canvas.height > 0; i++) {
        if (i == MAX(details->field_count, list->top)) {
            g_autofree char *title = stack_title(details);
            canvas_rule(canvas_take_top(&canvas, 1), 0, title);
        }
        struct canvas row = canvas_take_top(&canvas, 1);
        draw_line(line_at(details, i), row, indent);
        mouse_offer_row(row, i - list->row);
        if (i == list->row) {
            canvas_text(row, 0, 0, ROLE_TEXT, ">");
            canvas_restyle(row, 0, 0, row.width, ROLE_CURSOR);
        }
    }
}

void details_copy(const struct events *events, struct app *app)
{
    const struct details_job *details = answer_of(events);
    if (!details)
        return;
    g_autoptr(GString) text = g_string_new(details->row.ref->type->name);
    for (unsigned i = 0; i < details->lines->len; i++) {
        const struct line *line = line_at(details, i);
        g_string_append_printf(text, "\n  %s%s %s", line->name ? line->name : "  at",
                               line->name ? " =" : "", line->text);
    }
    app_copy(app, g_string_append(text, details->is_truncated ? "\n    ...\n" : "\n")->str);
}

static void narrow_by(struct app *app, const struct details_job *details, const struct line *line,
                      bool is_excluded)
{
    g_autofree char *term =
        line->name ? cells_term(&details->base, &details->row, line->name, is_excluded)
                   : filter_spell_text("stack", (struct text){line->method, strlen(line->method)},
                                       is_excluded);
    narrow_as_step(app, term);
}

bool details_act(struct events *events, struct app *app, enum action action, int height)
{
    const struct details_job *details = answer_of(events);
    struct list *list = &events->details.list;
    if (!details || details->lines->len == 0)
        return false;
    const struct line *line = line_at(details, MIN(list->row, details->lines->len - 1));
    g_autofree char *text =
        action == ACTION_COPY || action == ACTION_RIGHT ? line_whole_text(details, line) : NULL;
    if (action == ACTION_RIGHT)
        pager_open(app, line->name ? line->name : "Frame", text);
    else if (action == ACTION_INCLUDE || action == ACTION_EXCLUDE)
        narrow_by(app, details, line, action == ACTION_EXCLUDE);
    else if (action == ACTION_COPY)
        app_copy(app, text);
    else if (action == ACTION_GROUP)
        events_group_by(events, app, line->name ? line->name : "stack");
    else
        return list_act(list, action, details->lines->len, MAX(height - FOOTNOTE_ROWS - 2, 1));
    return true;
}
