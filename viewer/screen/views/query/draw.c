#include "viewer/output/safe_text.h"
#include "viewer/screen/views/query/state.h"
#include "viewer/screen/widgets/grid.h"

enum {
    PROMPT_WIDTH = 6
};

static const char introduction[] =
    "Type a query and press Enter. For example:\n\n"
    "  SELECT event_type, count(*), max(dur) FROM events GROUP BY 1 ORDER BY 2 DESC\n\n"
    "Tab completes a name, Ctrl-J starts a new line, and Up goes back in history.\n"
    "Ctrl-T browses the tables, and {reports} lists ready-made reports.\n\n"
    "Times are nanoseconds. The range and the filter above narrow every table.";

static bool shows_report(const struct query_view *query)
{
    return query->is_browsing && query->question.report;
}

/* The editor's text with line breaks for spaces where it is too wide, so that no offset moves. */
static GString *wrapped_text(const struct query_view *query, int width)
{
    GString *text = g_string_new(query->editor.text->str);
    char *space = NULL;
    int column = 0;
    int space_column = 0;
    for (char *at = text->str; *at; at = g_utf8_next_char(at)) {
        column = *at == '\n' ? 0 : column + character_width(MAX(g_utf8_get_char(at), ' '));
        if (*at == ' ' || *at == '\n') {
            space = *at == ' ' ? at : NULL;
            space_column = column;
        }
        if (column >= width && space) {
            *g_steal_pointer(&space) = '\n';
            column -= space_column;
        }
    }
    return text;
}

static int editor_height(const struct query_view *query, const struct app *app)
{
    int lines = 1;
    g_autoptr(GString) text = wrapped_text(query, app->body.width - PROMPT_WIDTH);
    for (const char *at = text->str; *at && !shows_report(query); at++)
        lines += *at == '\n';
    return MIN(lines, MAX(1, app->body.height / (query->is_browsing ? 4 : 2)));
}

int query_page_height(const struct query_view *query, const struct app *app)
{
    /* A rule and the titles come between. */
    return MAX(1, app->body.height - editor_height(query, app) - 2);
}

/* Found on Enter, or only once it ran. */
static const struct mistake *current_mistake(const struct query_view *query)
{
    const struct query_rows *rows = query_answer(query);
    bool is_about_text = rows && !rows->question.order.column &&
                         g_strcmp0(rows->question.sql, query->editor.text->str) == 0;
    return is_about_text && !query->mistake.message ? &rows->mistake : &query->mistake;
}

static void draw_question(const struct query_view *query, struct canvas canvas)
{
    const struct query_rows *rows = query_answer(query);
    if (shows_report(query)) {
        int column = canvas_printf(canvas, 0, 1, ROLE_STRONG, "%s", query->question.report);
        if (rows && rows->title)
            canvas_text(canvas, 0, column + 2, ROLE_DIM, rows->title);
        return;
    }
    canvas_text(canvas_take_left(&canvas, PROMPT_WIDTH), 0, 1,
                query->is_browsing ? ROLE_DIM : ROLE_ACCENT, query->is_browsing ? "sql" : "sql>");
    g_autoptr(GString) text = wrapped_text(query, canvas.width);
    struct editor editor = {text, query->is_browsing ? 0 : query->editor.caret};
    editor_draw(&editor, canvas, current_mistake(query), !query->is_browsing);
}

static char *status(const struct query_view *query, const struct app *app)
{
    const struct query_rows *rows = query_answer(query);
    if (app->indexer && (query->question.sql || query->question.report))
        return g_strdup("waiting for the index");
    if (query->rows.pending)
        return g_strdup(with_keys("running; {interrupt} cancels"));
    if (query->was_cancelled)
        return g_strdup("cancelled");
    if (!rows || rows->rows->len == 0 || rows->is_form || rows->error)
        return NULL;
    return g_strdup_printf("row %s of %s%s", spell_count(query->list.row + 1).text,
                           rows->has_more ? "more than " : "",
                           spell_count(query_rows_count(rows)).text);
}

static void draw_form(struct query_view *query, const struct query_rows *rows, struct canvas canvas,
                      struct grid grid)
{
    static const struct grid_column columns[] = {{.title = "name"}, {.title = "value"}};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned line = 0; line < grid.row_count; line++) {
        unsigned column = (unsigned)query->list.top + line;
        g_ptr_array_add(cells, g_strdup(query_rows_column(rows, column)->name));
        g_ptr_array_add(cells, query_rows_spell(rows, column, query_rows_at(rows, 0)[column]));
    }
    grid.columns = columns;
    grid.column_count = G_N_ELEMENTS(columns);
    grid.cells = (char *const *)cells->pdata;
    grid.cursor_column = -1;
    grid_draw(&grid, canvas, &query->first_column);
}

/* In a table, a text of several lines shows its first. */
static char *first_line(char *text)
{
    if (!text || !strchr(text, '\n'))
        return text;
    g_autofree char *whole = text;
    return g_strdup_printf("%.*s …", (int)strcspn(whole, "\n"), whole);
}

static void draw_table(struct query_view *query, const struct query_rows *rows,
                       struct canvas canvas, struct grid grid)
{
    unsigned count = rows->columns->len;
    g_autofree struct grid_column *columns = g_new(struct grid_column, count);
    for (unsigned i = 0; i < count; i++) {
        const struct sql_column *column = query_rows_column(rows, i);
        columns[i] = (struct grid_column){
            column->name, column->type == SQL_TEXT ? FIT_KEEP_BOTH : FIT_RIGHT,
            rows->question.order.column != i + 1 ? 0 : 1 - 2 * rows->question.order.is_descending};
    }
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned line = 0; line < grid.row_count; line++) {
        const struct sql_cell *row = query_rows_at(rows, query->list.top + line);
        for (unsigned i = 0; i < count; i++) {
            g_ptr_array_add(cells, row ? first_line(query_rows_spell(rows, i, row[i])) : NULL);
            if (row && row[i].type == SQL_TEXT)
                columns[i].fit = FIT_KEEP_BOTH;
        }
    }
    grid.columns = columns;
    grid.column_count = count;
    grid.cells = (char *const *)cells->pdata;
    grid_draw(&grid, canvas, &query->first_column);
}

static void draw_answer(struct query_view *query, const struct query_rows *rows,
                        struct canvas canvas)
{
    int64_t left = query_line_count(rows) - query->list.top;
    struct grid grid = {.row_count = (unsigned)CLAMP(left, 0, MAX(canvas.height - 1, 0)),
                        .cursor_row =
                            query->is_browsing ? (int)(query->list.row - query->list.top) : -1,
                        .cursor_column = query->is_browsing ? (int)query->column : -1};
    if (rows->error || rows->mistake.message) {
        canvas_take_left(&canvas, 1);
        canvas_paragraph(canvas, 0, ROLE_ERROR,
                         rows->error ? rows->error->message : rows->mistake.message);
    } else if (rows->rows->len == 0) {
        bool is_narrowed = selection_narrows(&rows->job.selection);
        canvas_notice(canvas, rows->why_empty ? rows->why_empty
                              : is_narrowed
                                  ? with_keys("No rows in the selection. {clear} drops it.")
                                  : "No rows.");
    } else if (rows->is_form) {
        draw_form(query, rows, canvas, grid);
    } else {
        draw_table(query, rows, canvas, grid);
    }
}

void query_draw(struct view *view, const struct app *app, struct canvas canvas)
{
    struct query_view *query = (struct query_view *)view;
    query_prepare(query);
    draw_question(query, canvas_take_top(&canvas, editor_height(query, app)));
    if (query->mistake.message) {
        struct canvas message = canvas;
        canvas_take_left(&message, PROMPT_WIDTH);
        canvas_take_top(&canvas, canvas_paragraph(message, 0, ROLE_ERROR, query->mistake.message));
    }
    g_autofree char *title = query->suggestions ? g_strdup(query->suggestions) : status(query, app);
    canvas_rule(canvas_take_top(&canvas, 1), 0, title);
    if (query_answer(query))
        draw_answer(query, query_answer(query), canvas);
    else if (!query->question.sql && !query->question.report)
        canvas_paragraph(canvas_take_right(&canvas, canvas.width - 1), 1, ROLE_DIM,
                         with_keys(introduction));
}
