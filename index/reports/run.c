#include "index/reports/reports.h"

#include "index/mistake.h"

static const char *origin(const struct report *report)
{
    return report->path ? report->path : report->name;
}

static bool fail_in_query(const struct report *report, const struct mistake *mistake,
                          GError **error)
{
    unsigned line = 1;
    for (size_t i = 0; i < mistake->offset && report->text[i]; i++)
        line += report->text[i] == '\n';
    return fail(error, TINE_ERROR_FAILED, "%s: line %u: %s", origin(report), line,
                mistake->message);
}

static bool find_column(const struct report *report, struct sql_statement *statement,
                        const char *name, unsigned *column, GError **error)
{
    for (*column = 0; *column < sql_column_count(statement); ++*column)
        if (g_ascii_strcasecmp(sql_column(statement, *column)->name, name) == 0)
            return true;
    struct nearest nearest = {.word = name};
    for (unsigned i = 0; i < sql_column_count(statement); i++)
        nearest_offer(&nearest, sql_column(statement, i)->name);
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, 0, 0, "the header names a column '%s' that the query lacks", name);
    mistake_suggest(&mistake, &nearest);
    return fail(error, TINE_ERROR_FAILED, "%s: %s", origin(report), mistake.message);
}

static bool apply_note(const struct report *report, const struct column_note *note,
                       struct sql_statement *statement, bool show_secrets, GError **error)
{
    unsigned column, names = 0;
    if (!find_column(report, statement, note->column, &column, error) ||
        (note->named_by && !find_column(report, statement, note->named_by, &names, error)))
        return false;
    if (!note->is_secret) {
        sql_column(statement, column)->unit = note->unit;
        sql_column(statement, column)->is_flag = note->is_flag;
    } else if (!show_secrets) {
        sql_mask_column(statement, column, note->named_by ? (int)names : -1);
    }
    return true;
}

static bool prepare(const struct report *report, struct report_run *run, bool show_secrets,
                    GError **error)
{
    g_auto(Mistake) mistake = {0};
    run->statement = sql_prepare(run->session, report->text, &mistake);
    if (!run->statement)
        return fail_in_query(report, &mistake, error);
    for (unsigned i = 0; i < report->column_notes->len; i++)
        if (!apply_note(report, &g_array_index(report->column_notes, struct column_note, i),
                        run->statement, show_secrets, error))
            return false;
    return true;
}

struct report_run *report_start(const struct report *report, const struct snapshot *snapshot,
                                const struct selection *selection, bool show_secrets,
                                struct progress *progress, GError **error)
{
    static const struct sql_options options = {.is_lenient = true};
    g_autoptr(ReportRun) run = g_new0(struct report_run, 1);
    run->session = sql_open(snapshot, selection, &options, progress);
    return prepare(report, run, show_secrets, error) ? g_steal_pointer(&run) : NULL;
}

void report_run_free(struct report_run *run)
{
    g_clear_pointer(&run->statement, sql_statement_free);
    sql_close(run->session);
    g_free(run);
}
