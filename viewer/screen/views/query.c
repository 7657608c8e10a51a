/* The Query view: SQL or a report, and its rows. */
#include "viewer/screen/views/query.h"

#include "index/reports/reports.h"
#include "viewer/screen/views/query/state.h"
#include "viewer/screen/widgets/pager.h"

static void rewind_rows(struct query_view *query)
{
    query->list = (struct list){0};
    query->wants_last_row = query->was_cancelled = false;
}

void query_ask(struct query_view *query, const char *sql, const char *report)
{
    struct question old = query->question;
    query->question = (struct question){.sql = g_strdup(sql), .report = g_strdup(report)};
    if (g_strcmp0(old.sql, sql) != 0 || g_strcmp0(old.report, report) != 0 || query->was_cancelled)
        slot_clear(&query->rows);
    g_free(old.sql);
    g_free(old.report);
    rewind_rows(query);
    mistake_clear(&query->mistake);
    query->column = query->first_column = 0;
    query->is_browsing = sql || report;
}

/* The row around which a new window is needed; negative if the present one will do. */
static int64_t missing_row(const struct query_view *query, const struct query_rows *rows,
                           int height)
{
    if (rows->has_more && query->wants_last_row)
        return LAST_ROW;
    bool is_beyond = rows->has_more && query->list.top + height >= query_rows_count(rows);
    return is_beyond || query->list.top < rows->first_row ? query->list.row : -1;
}

static void close_schema(struct query_view *query)
{
    g_clear_pointer(&query->schema, sql_close);
    g_clear_pointer(&query->schema_snapshot, snapshot_unref);
}

static void forget(struct view *view)
{
    slot_clear(&((struct query_view *)view)->rows);
    close_schema((struct query_view *)view);
}

/* News renews an answer, but it does not start a cancelled query again. */
static bool should_run(struct query_view *query, const struct app *app)
{
    const struct question *question = &query->question;
    const struct job *answer = query->rows.answer;
    bool is_held = query->was_cancelled && query->snapshot_number != app->snapshot_number;
    query->snapshot_number = app->snapshot_number;
    if (is_held && answer && answer->snapshot->events_dropped != app->snapshot->events_dropped)
        slot_clear(&query->rows);
    return slot_is_stale(&query->rows, app, "%u %d %s", question->order.column,
                         question->order.is_descending, question->sql ?: question->report) &&
           !is_held;
}

static void request(struct view *view, struct app *app)
{
    struct query_view *query = (struct query_view *)view;
    const struct question *question = &query->question;
    query_prepare(query);
    if (query->schema_snapshot != app->snapshot && app->overlays->len == 0)
        close_schema(query);
    if (app->indexer || !(question->sql || question->report))
        return;
    if (should_run(query, app)) {
        query->was_cancelled = query->is_paging = false;
        query_rows_ask(&query->rows, app, question, query->list.row);
    }
    const struct query_rows *rows = query_answer(query);
    if (!rows || query->rows.pending)
        return;
    int height = query_page_height(query, app);
    if (query->wants_last_row && !rows->has_more)
        query->list.row = query_line_count(rows);
    list_fit(&query->list, query_line_count(rows), height);
    query->column = MIN(query->column, MAX(rows->columns->len, 1) - 1);
    int64_t missing = missing_row(query, rows, height);
    query->wants_last_row = missing == LAST_ROW;
    if (missing >= 0 && !query->was_cancelled && !rows->error) {
        query->is_paging = true;
        query_rows_ask(&query->rows, app, question, missing);
    }
}

static const struct sql_cell *current_row(const struct query_view *query)
{
    const struct query_rows *rows = query_answer(query);
    return rows && !rows->error ? query_rows_at(rows, rows->is_form ? 0 : query->list.row) : NULL;
}

static char *row_text(const struct query_view *query, const struct sql_cell *row)
{
    const struct query_rows *rows = query_answer(query);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < rows->columns->len; i++) {
        g_autofree char *value = query_rows_spell(rows, i, row[i]);
        const char *name = query_rows_column(rows, i)->name;
        g_autoptr(GString) lines = g_string_new(value ?: "NULL");
        bool has_lines = g_string_replace(lines, "\n", "\n    ", 0) > 0;
        g_string_append_printf(text, "%s:%s%s\n", name, has_lines ? "\n    " : " ", lines->str);
    }
    return g_string_free(text, false);
}

static void show_row(const struct query_view *query, struct app *app, const struct sql_cell *row)
{
    g_autofree char *text = row_text(query, row);
    pager_open(app, "Row", text);
}

static void copy_row(const struct query_view *query, struct app *app, const struct sql_cell *row)
{
    g_autofree char *text = row_text(query, row);
    app_copy(app, text);
}

/* From the column of that name, or else from the first with that unit. */
static bool find_integer(const struct query_rows *rows, const struct sql_cell *row,
                         const char *name, enum unit unit, int64_t *number)
{
    for (int by_unit = 0; by_unit <= (unit != UNIT_NONE); by_unit++)
        for (unsigned i = 0; i < rows->columns->len; i++) {
            const struct sql_column *column = query_rows_column(rows, i);
            if (row[i].type == SQL_INTEGER &&
                (by_unit ? column->unit == unit : g_ascii_strcasecmp(column->name, name) == 0)) {
                *number = row[i].integer;
                return true;
            }
        }
    return false;
}

static void open_row(const struct query_view *query, struct app *app, const struct sql_cell *row)
{
    const struct query_rows *rows = query_answer(query);
    int64_t ts;
    int64_t dur = 0;
    int64_t feedlet = 0;
    if (rows->is_form || !find_integer(rows, row, "ts", UNIT_EPOCH_NANOSECONDS, &ts)) {
        show_row(query, app, row);
        return;
    }
    find_integer(rows, row, "dur", UNIT_NANOSECONDS, &dur);
    find_integer(rows, row, "feedlet_id", UNIT_NONE, &feedlet);
    bool is_feedlet = feedlet > 0 && feedlet <= app->snapshot->feedlet_count;
    app_show_moment(app, ts, dur, is_feedlet ? (uint32_t)feedlet : 0);
}

/* A number is copied as a query would take it. */
static void copy_cell(const struct query_view *query, struct app *app, const struct sql_cell *row)
{
    struct sql_cell cell = row[query_answer(query)->is_form ? query->list.row : query->column];
    g_autoptr(GString) text = g_string_new(cell.type == SQL_TEXT ? cell.text.bytes : NULL);
    if (cell.type == SQL_INTEGER)
        g_string_printf(text, "%" G_GINT64_FORMAT, cell.integer);
    else if (cell.type == SQL_REAL)
        append_shortest_real(text, cell.real, false);
    app_copy(app, text->str);
}

/* Asking for the same order again brings back the query's own. */
static void sort(struct query_view *query, bool is_descending)
{
    struct question *question = &query->question;
    bool is_same = question->order.column == query->column + 1 &&
                   question->order.is_descending == is_descending;
    question->order.column = is_same ? 0 : query->column + 1;
    question->order.is_descending = is_descending;
    rewind_rows(query);
}

static bool move(struct query_view *query, const struct app *app, enum action action)
{
    const struct query_rows *rows = query_answer(query);
    unsigned last_column = MAX(rows->columns->len, 1) - 1;
    if (action == ACTION_LEFT || action == ACTION_FAR_LEFT)
        query->column = action == ACTION_LEFT ? MAX(query->column, 1) - 1 : 0;
    else if (action == ACTION_RIGHT || action == ACTION_FAR_RIGHT)
        query->column = action == ACTION_RIGHT ? MIN(query->column + 1, last_column) : last_column;
    else if (!list_act(&query->list, action, query_line_count(rows), query_page_height(query, app)))
        return false;
    query->wants_last_row = action == ACTION_LAST;
    query->was_cancelled &= !query->is_paging;
    return true;
}

static bool act_on_rows(struct query_view *query, struct app *app, enum action action)
{
    const struct sql_cell *row = current_row(query);
    if (row && action == ACTION_OPEN)
        open_row(query, app, row);
    else if (row && action == ACTION_DETAILS)
        show_row(query, app, row);
    else if (row && action == ACTION_COPY_EVENT)
        copy_row(query, app, row);
    else if (row && action == ACTION_COPY)
        copy_cell(query, app, row);
    else if (query_answer(query) && (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT))
        sort(query, action == ACTION_SORT_RIGHT);
    else
        return query_answer(query) && move(query, app, action);
    return true;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct query_view *query = (struct query_view *)view;
    query_prepare(query);
    if (action == ACTION_EDIT_QUERY || (action == ACTION_OPEN && !current_row(query))) {
        query->is_browsing = false;
    } else if (action == ACTION_REPORTS) {
        query_pick_report(query, app);
    } else if (action == ACTION_SCHEMA) {
        query_pick_table(query, app);
    } else if (action == ACTION_HISTORY) {
        query_pick_history(query, app);
    } else if (action == ACTION_INTERRUPT && query->rows.pending) {
        slot_cancel(&query->rows);
        query->was_cancelled = true;
        query->wants_last_row = false;
    } else {
        return act_on_rows(query, app, action);
    }
    return true;
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint editing[] = {
        {ACTION_OPEN, "run", NULL},        {ACTION_EDIT_QUERY, "complete", "Tab"},
        {ACTION_SCHEMA, "tables", "^T"},   {ACTION_REPORTS, "reports", "^O"},
        {ACTION_BACK, "leave", NULL},      {ACTION_EDIT_QUERY, "new line", "^J"},
        {ACTION_HISTORY, "history", "^R"}, {0}};
    static const struct hint browsing[] = {
        {ACTION_EDIT_QUERY, "edit", NULL},      {ACTION_OPEN, "open", NULL},
        {ACTION_REPORTS, "reports", NULL},      {ACTION_SCHEMA, "tables", NULL},
        {ACTION_SORT_LEFT, "sort", "</>"},      {ACTION_DETAILS, "row", NULL},
        {ACTION_COPY, "copy cell, row", "y/Y"}, {ACTION_SAVE_TABLE, "save", NULL},
        {ACTION_FILTER, "filter", NULL},        {0}};
    return ((const struct query_view *)view)->is_browsing ? browsing : editing;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct query_view *query = (const struct query_view *)view;
    const struct question *question = &query->question;
    if (question->sql)
        g_key_file_set_string(state, VIEW_STATE, "sql", question->sql);
    if (question->report)
        g_key_file_set_string(state, VIEW_STATE, "report", question->report);
    if (question->order.column) {
        g_key_file_set_uint64(state, VIEW_STATE, "sort", question->order.column);
        g_key_file_set_boolean(state, VIEW_STATE, "descending", question->order.is_descending);
    }
    if (query->list.row > 0)
        g_key_file_set_int64(state, VIEW_STATE, "row", query->list.row);
}

struct sql_order query_saved_order(GKeyFile *state)
{
    return (struct sql_order){(uint16_t)g_key_file_get_uint64(state, VIEW_STATE, "sort", NULL),
                              g_key_file_get_boolean(state, VIEW_STATE, "descending", NULL)};
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct query_view *query = (struct query_view *)view;
    g_autofree char *sql = g_key_file_get_string(state, VIEW_STATE, "sql", NULL);
    g_autofree char *report = g_key_file_get_string(state, VIEW_STATE, "report", NULL);
    int64_t row = g_key_file_get_int64(state, VIEW_STATE, "row", NULL);
    int64_t top = query->list.top;
    query_prepare(query);
    if (sql)
        query_edit(query, 0, query->editor.text->len, sql);
    query_ask(query, sql, sql ? NULL : report);
    query->question.order = query_saved_order(state);
    query->list.row = CLAMP(row, 0, INT64_MAX / 2);
    query->list.top = MIN(top, query->list.row);
}

static void clear(struct view *view)
{
    struct query_view *query = (struct query_view *)view;
    editor_clear(&query->editor);
    mistake_clear(&query->mistake);
    g_free(query->suggestions);
    typed_history_clear(&query->history);
    g_free(query->question.sql);
    g_free(query->question.report);
    forget(view);
}

static bool tabulate_report(const struct tabulation *table, const char *name, GError **error)
{
    g_autoptr(Report) report = report_load(name, query_saved_order(table->state), error);
    if (!report)
        return false;
    g_autoptr(ReportRun) run = report_start(report, table->snapshot, table->selection,
                                            table->shows_secrets, table->progress, error);
    return run && result_write_statement(table->result, run->statement, error);
}

static bool tabulate(const struct tabulation *table, GError **error)
{
    g_autofree char *sql = tabulation_text(table, "sql", NULL);
    g_autofree char *report = tabulation_text(table, "report", NULL);
    g_autofree char *ordered = sql ? sql_ordered(sql, query_saved_order(table->state)) : NULL;
    if (sql)
        return tabulate_sql(table, ordered, error);
    return report ? tabulate_report(table, report, error)
                  : fail(error, TINE_ERROR_USAGE,
                         "no query has been run; on the command line, give --set sql=QUERY or "
                         "--set report=NAME");
}

/* An empty editor passes the program's keys on. */
static bool is_typing(const struct view *view)
{
    const struct query_view *query = (const struct query_view *)view;
    return !query->is_browsing && query->editor.text && query->editor.text->len > 0;
}

static const struct setting settings[] = {
    {"sql", SETTING_TEXT, NULL},    {"report", SETTING_TEXT, NULL},
    {"sort", SETTING_NUMBER, NULL}, {"descending", SETTING_FLAG, NULL},
    {"row", SETTING_NUMBER, NULL},  {0}};

const struct view_ops query_view = {
    .name = "Query",
    .shown_by = ACTION_QUERY,
    .state_size = sizeof(struct query_view),
    .request = request,
    .draw = query_draw,
    .act = act,
    .key = query_key,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .forget = forget,
    .tabulate = tabulate,
    .is_typing = is_typing,
};
