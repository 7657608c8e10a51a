#include "index/reports/reports.h"

#include "index/mistake.h"
#include "index/secrets.h"
#include "index/sql/functions.h"

#include <string.h>

/* mask_secret(name, value) */
static void mask_secret(sqlite3_context *context, G_GNUC_UNUSED int count,
                        sqlite3_value **arguments)
{
    bool is_text = sqlite3_value_type(arguments[1]) == SQLITE_TEXT;
    g_autofree char *masked = secrets_mask_named((const char *)sqlite3_value_text(arguments[0]),
                                                 (const char *)sqlite3_value_text(arguments[1]));
    if (masked && (is_text || strcmp(masked, SECRET_MASK) == 0))
        sqlite3_result_text(context, g_steal_pointer(&masked), -1, g_free);
    else
        sqlite3_result_value(context, arguments[1]);
}

static const struct sql_function masking[] = {{"mask_secret", 2, mask_secret, NULL}, {0}};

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

/* Sets units and flags, and puts in `masks` the expression that hides each secret column. */
static bool apply_notes(const struct report *report, struct sql_statement *statement,
                        GPtrArray *masks, GError **error)
{
    for (unsigned i = 0; i < report->column_notes->len; i++) {
        const struct column_note *note =
            &g_array_index(report->column_notes, struct column_note, i);
        unsigned column, names = 0;
        if (!find_column(report, statement, note->column, &column, error) ||
            (note->named_by && !find_column(report, statement, note->named_by, &names, error)))
            return false;
        if (!note->is_secret) {
            sql_column(statement, column)->unit = note->unit;
            sql_column(statement, column)->is_flag = note->is_flag;
            continue;
        }
        g_ptr_array_set_size(masks, (int)sql_column_count(statement));
        g_free(masks->pdata[column]);
        masks->pdata[column] = note->named_by
                                   ? g_strdup_printf("mask_secret(c%u, c%u)", names, column)
                                   : g_strdup_printf("mask_secret(NULL, c%u)", column);
    }
    return true;
}

static char *masking_query(const struct report *report, struct sql_statement *plain,
                           const GPtrArray *masks)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) results = g_string_new(NULL);
    for (unsigned i = 0; i < masks->len; i++) {
        g_autofree char *name = g_strdup_printf("c%u", i);
        g_autofree char *heading = sql_quote(sql_column(plain, i)->name);
        const char *mask = masks->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
        g_string_append_printf(results, "%s%s AS %s", i ? ", " : "", mask ? mask : name, heading);
    }
    g_autofree char *query = sql_as_subquery(report->text);
    return g_strdup_printf("WITH unmasked (%s) AS %s SELECT %s FROM unmasked", names->str, query,
                           results->str);
}

/* Replaces the run's statement by one that wraps it. */
static bool hide_secrets(const struct report *report, struct report_run *run,
                         const GPtrArray *masks, GError **error)
{
    g_autoptr(SqlStatement) plain = g_steal_pointer(&run->statement);
    g_autofree char *query = masking_query(report, plain, masks);
    g_auto(Mistake) mistake = {0};
    run->statement = sql_prepare(run->session, query, &mistake);
    if (!run->statement)
        return fail(error, TINE_ERROR_FAILED, "%s: cannot mask its secrets: %s", origin(report),
                    mistake.message);
    for (unsigned i = 0; i < masks->len; i++) {
        sql_column(run->statement, i)->unit = sql_column(plain, i)->unit;
        sql_column(run->statement, i)->is_flag = sql_column(plain, i)->is_flag;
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
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
    return apply_notes(report, run->statement, masks, error) &&
           (show_secrets || masks->len == 0 || hide_secrets(report, run, masks, error));
}

struct report_run *report_start(const struct report *report, const struct snapshot *snapshot,
                                const struct selection *selection, bool show_secrets,
                                struct progress *progress, GError **error)
{
    static const struct sql_options options = {.is_lenient = true, .functions = masking};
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
