#include "viewer/screen/views/overview/cards.h"

#include "viewer/output/finding_text.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"

enum {
    WIDEST_TEXT = 130, /* longer lines are hard to read */
    MOST_MEASURED = 64 /* more than these never fit */
};

static struct canvas text_column(struct canvas canvas)
{
    canvas_take_left(&canvas, OVERVIEW_LABEL_WIDTH);
    return canvas_take_left(&canvas, MIN(canvas.width - 1, WIDEST_TEXT));
}

static void draw_severity(const struct finding *finding, struct canvas canvas, int row,
                          bool is_chosen)
{
    canvas_text(canvas, row, 0, ROLE_ACCENT, is_chosen ? "▸" : " ");
    canvas_text(canvas, row, 2, finding->severity == SEVERITY_PROBLEM ? ROLE_ERROR : ROLE_WARNING,
                severity_label(finding->severity));
}

/* These return the row after what they drew. A canvas without height only measures. */
static int draw_full(const struct finding *finding, const struct app *app, struct canvas canvas,
                     int row)
{
    g_autoptr(GArray) details = finding_details(finding, app->snapshot, app->time_style);
    g_autofree char *summary = safe_text(finding->summary);
    g_autofree char *title = g_strdup_printf("%s (%s)", summary, finding->kind);
    row = canvas_paragraph(text_column(canvas), row, ROLE_STRONG, title);
    for (unsigned i = 0; i < details->len; i++) {
        const struct detail *detail = &g_array_index(details, struct detail, i);
        g_autofree char *text = safe_text(detail->text);
        canvas_text(canvas, row, 2, ROLE_DIM, detail->label);
        row = canvas_paragraph(text_column(canvas), row,
                               detail->is_culprit ? ROLE_ACCENT : ROLE_TEXT, text);
    }
    return row + 1;
}

static int draw_brief(const struct finding *finding, struct canvas canvas, int row)
{
    struct canvas column = text_column(canvas);
    g_autofree char *culprit =
        finding->severity == SEVERITY_PROBLEM ? finding_culprit(finding) : NULL;
    canvas_cell(column, row++, 0, column.width, ROLE_TEXT, finding->summary, FIT_LEFT);
    if (culprit)
        canvas_cell(column, row++, 0, column.width, ROLE_ACCENT, culprit, FIT_LEFT);
    return row;
}

static int height_of(const struct finding *finding, const struct app *app, int width, bool is_full)
{
    struct canvas nowhere = {.width = width};
    return is_full ? draw_full(finding, app, nowhere, 0) : draw_brief(finding, nowhere, 0);
}

int cards_height(const GPtrArray *findings, const struct app *app, int width)
{
    int brief = 0;
    int most_added = 0;
    for (unsigned i = 0; i < MIN(findings->len, MOST_MEASURED); i++) {
        int height = height_of(findings->pdata[i], app, width, false);
        brief += height;
        most_added = MAX(most_added, height_of(findings->pdata[i], app, width, true) - height);
    }
    return brief + most_added;
}

static bool all_fit(const GPtrArray *findings, const struct app *app, struct canvas canvas)
{
    int height = -1;
    for (unsigned i = 0; i < findings->len && height <= canvas.height; i++)
        height += height_of(findings->pdata[i], app, canvas.width, true);
    return height <= canvas.height;
}

static void scroll_to_choice(const GPtrArray *findings, struct list *list, const struct app *app,
                             struct canvas canvas)
{
    int height = height_of(findings->pdata[list->row], app, canvas.width, true);
    int64_t highest = list->row;
    while (highest > 0 && (height += height_of(findings->pdata[highest - 1], app, canvas.width,
                                               false)) <= canvas.height)
        highest--;
    list->top = highest;
}

void cards_draw(const GPtrArray *findings, struct list *list, const struct app *app,
                struct canvas canvas)
{
    list_fit(list, findings->len, (int)findings->len);
    bool are_all_full = all_fit(findings, app, canvas);
    if (!are_all_full)
        scroll_to_choice(findings, list, app, canvas);
    int row = 0;
    for (int64_t i = list->top; i < findings->len && row < canvas.height; i++) {
        const struct finding *finding = findings->pdata[i];
        int first_row = row;
        bool is_chosen = i == list->row;
        row = are_all_full || is_chosen ? draw_full(finding, app, canvas, row)
                                        : draw_brief(finding, canvas, row);
        draw_severity(finding, canvas, first_row, is_chosen);
        for (int line = first_row; line < row; line++)
            mouse_offer_row(canvas_part(canvas, line, 0, canvas.width), i - list->row);
        if (is_chosen)
            canvas_restyle(canvas, first_row, 1, OVERVIEW_LABEL_WIDTH - 2, ROLE_CURSOR);
    }
}
