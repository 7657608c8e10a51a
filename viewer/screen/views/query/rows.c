#include "viewer/screen/views/query/rows.h"

#include "index/reports/reports.h"
#include "viewer/screen/app.h"

enum {
    WINDOW_ROWS = 10000,
    WINDOW_BYTES = 16 << 20,
    MARGIN_ROWS = 200, /* more than a screen, kept on both sides whatever their size */
    CELL_BYTES = 32 << 10
};

static size_t row_size(const struct sql_cell *cells, unsigned count)
{
    size_t size = count * sizeof *cells;
    for (unsigned i = 0; i < count; i++)
        size += cells[i].type == SQL_TEXT ? cells[i].text.length + 1 : 0;
    return size;
}

/* Returns the bytes that it takes. */
static size_t keep_row(struct query_rows *rows, struct sql_statement *statement,
                       struct sql_cell *scratch)
{
    unsigned count = rows->columns->len;
    for (unsigned i = 0; i < count; i++) {
        scratch[i] = sql_cell(statement, i);
        if (scratch[i].type == SQL_TEXT)
            scratch[i].text.length = MIN(scratch[i].text.length, CELL_BYTES);
    }
    size_t size = row_size(scratch, count);
    struct sql_cell *cells = g_malloc(size);
    char *texts = (char *)(cells + count);
    for (unsigned i = 0; i < count; i++) {
        cells[i] = scratch[i];
        if (cells[i].type != SQL_TEXT)
            continue;
        cells[i].text.bytes = memcpy(texts, scratch[i].text.bytes, cells[i].text.length);
        texts += cells[i].text.length;
        *texts++ = '\0';
    }
    g_ptr_array_add(rows->rows, cells);
    return size;
}

/* Keeps only the rows just before the wanted one, or before the latest. Returns their bytes. */
static size_t drop_early_rows(struct query_rows *rows)
{
    int64_t first = MIN(rows->wanted_row, query_rows_count(rows)) - MARGIN_ROWS;
    if (first > rows->first_row) {
        g_ptr_array_remove_range(rows->rows, 0, (unsigned)(first - rows->first_row));
        rows->first_row = first;
    }
    size_t bytes = 0;
    for (unsigned i = 0; i < rows->rows->len; i++)
        bytes += row_size(rows->rows->pdata[i], rows->columns->len);
    return bytes;
}

static void read_rows(struct query_rows *rows, struct sql_statement *statement)
{
    for (unsigned i = 0; i < sql_column_count(statement); i++) {
        struct sql_column column = *sql_column(statement, i);
        column.name = g_string_chunk_insert(rows->names, column.name);
        g_array_append_val(rows->columns, column);
    }
    g_autofree struct sql_cell *scratch = g_new(struct sql_cell, rows->columns->len);
    size_t bytes = 0;
    while (!rows->has_more && sql_step(statement, &rows->error) == SQL_ROW) {
        bool is_full = rows->rows->len >= WINDOW_ROWS || bytes > WINDOW_BYTES;
        rows->has_more = is_full && query_rows_count(rows) - MARGIN_ROWS > rows->wanted_row;
        if (is_full && !rows->has_more)
            bytes = drop_early_rows(rows);
        if (!rows->has_more)
            bytes += keep_row(rows, statement, scratch);
    }
}

static void run_report(struct query_rows *rows)
{
    struct job *job = &rows->job;
    g_autoptr(Report) report =
        report_load(rows->question.report, rows->question.order, &rows->error);
    if (!report)
        return;
    g_autoptr(ReportRun) run = report_start(report, job->snapshot, &job->selection,
                                            rows->shows_secrets, &job->progress, &rows->error);
    rows->title = g_strdup(report->title);
    if (run)
        read_rows(rows, run->statement);
    rows->is_form = report->is_form && query_rows_count(rows) == 1;
    if (rows->rows->len == 0 && !rows->error)
        rows->why_empty = report_explain_empty(report, job->snapshot, &job->selection);
}

static void run_sql(struct query_rows *rows)
{
    struct job *job = &rows->job;
    g_autoptr(SqlSession) session = sql_open(job->snapshot, &job->selection, NULL, &job->progress);
    g_autofree char *text = sql_ordered(rows->question.sql, rows->question.order);
    g_autoptr(SqlStatement) statement = sql_prepare(session, text, &rows->mistake);
    if (statement)
        read_rows(rows, statement);
}

static void run(struct job *job)
{
    struct query_rows *rows = (struct query_rows *)job;
    if (rows->question.report)
        run_report(rows);
    else
        run_sql(rows);
}

static void clear(struct job *job)
{
    struct query_rows *rows = (struct query_rows *)job;
    g_free(rows->question.sql);
    g_free(rows->question.report);
    mistake_clear(&rows->mistake);
    g_clear_error(&rows->error);
    g_free(rows->title);
    g_free(rows->why_empty);
    g_array_unref(rows->columns);
    g_ptr_array_unref(rows->rows);
    g_string_chunk_free(rows->names);
}

void query_rows_ask(struct slot *slot, struct app *app, const struct question *question,
                    int64_t wanted_row)
{
    static const struct job_ops ops = {.run = run, .clear = clear};
    struct query_rows *rows = g_new(struct query_rows, 1);
    *rows = (struct query_rows){.question = *question,
                                .shows_secrets = app->options->shows_secrets,
                                .wanted_row = wanted_row,
                                .columns = g_array_new(false, false, sizeof(struct sql_column)),
                                .rows = g_ptr_array_new_with_free_func(g_free),
                                .names = g_string_chunk_new(256)};
    rows->question.sql = g_strdup(question->sql);
    rows->question.report = g_strdup(question->report);
    slot_ask(slot, app, &rows->job, &ops);
}

static char *spell_text(struct text text)
{
    GString *spelled = g_string_sized_new(text.length);
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i])
            g_string_append_c(spelled, text.bytes[i]);
        else
            g_string_append(spelled, "\\x00");
    return g_string_free(spelled, false);
}

char *query_rows_spell(const struct query_rows *rows, unsigned column, struct sql_cell cell)
{
    const struct time_style *style = &rows->job.time_style;
    const struct sql_column *heading = query_rows_column(rows, column);
    if (cell.type == SQL_NULL)
        return NULL;
    if (cell.type == SQL_TEXT)
        return spell_text(cell.text);
    if (cell.type == SQL_REAL)
        return g_strdup(spell_real(style, cell.real, heading->unit).text);
    if (heading->is_flag)
        return g_strdup(cell.integer ? "true" : "false");
    /* Within the trace, the time of day is enough. */
    if (unit_is_moment(heading->unit) &&
        (cell.integer < rows->job.snapshot->start_ts || cell.integer > rows->job.snapshot->end_ts))
        return g_strdup(spell_date_time(style, cell.integer, 3).text);
    return g_strdup(spell_integer(style, cell.integer, heading->unit).text);
}
