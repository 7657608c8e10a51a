#include "viewer/commands/command.h"

#include "index/reports/reports.h"
#include "viewer/output/listing.h"
#include "viewer/output/message.h"
#include "viewer/output/safe_text.h"

static void list_for_people(GString *out, const GPtrArray *reports)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < reports->len; i++) {
        const struct report *report = reports->pdata[i];
        g_ptr_array_add(texts, g_strdup(report->name));
        g_ptr_array_add(texts, g_strdup(report->title));
    }
    append_listing(out, texts);
}

static void list_as_rows(struct invocation *invocation, const GPtrArray *reports)
{
    g_autoptr(Result) result = invocation_new_result(invocation);
    result_add_names(result, (const char *[]){"name", "title", "path", NULL});
    for (unsigned i = 0; i < reports->len; i++) {
        const struct report *report = reports->pdata[i];
        result_add_row(result,
                       (struct sql_cell[]){text_cell(report->name), text_cell(report->title),
                                           text_cell(report->path)});
    }
    result_finish(result);
}

static bool list_reports(struct invocation *invocation, GError **error)
{
    if (invocation->arguments.operands->len > 0)
        return fail(error, TINE_ERROR_USAGE, "tine report --list takes no NAME or TRACE");
    g_autoptr(ReportList) list = report_list_load();
    for (unsigned i = 0; i < list->problems->len; i++)
        tell("%s", (const char *)list->problems->pdata[i]);
    if (invocation->format == RESULT_TABLE)
        list_for_people(invocation->output.text, list->reports);
    else
        list_as_rows(invocation, list->reports);
    return true;
}

static struct report *take_report(struct invocation *invocation, GError **error)
{
    const char *name = invocation_take_operand(invocation, "NAME", error);
    g_autoptr(GError) cause = NULL;
    struct report *report = name ? report_load(name, (struct sql_order){0}, &cause) : NULL;
    if (cause && error_is_usage(cause))
        fail_at_word(error, "tine report", name, cause->message, NULL);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return report;
}

static void explain_empty(struct invocation *invocation, const struct report *report)
{
    g_autofree char *reason =
        report_explain_empty(report, invocation->snapshot, &invocation->selection);
    if (invocation->format == RESULT_TABLE) {
        append_safe_text(invocation->output.text, reason, strlen(reason));
        append_string(invocation->output.text, "\n");
    } else {
        invocation_tell(invocation, reason);
    }
}

bool answer_report(struct invocation *invocation, const struct report *report, GError **error)
{
    g_autoptr(ReportRun) run =
        report_start(report, invocation->snapshot, &invocation->selection,
                     invocation_option(invocation, OPTION_SHOW_SECRETS),
                     progress_bar_start(&invocation->bar, "Querying"), error);
    if (!run)
        return false;
    struct result_style style = invocation_result_style(invocation);
    style.table.is_form = report->is_form;
    style.table.most_rows = report->top_rows;
    style.table.hides_empty = true;
    g_autoptr(Result) result = result_new(&invocation->output, &style);
    if (!result_write_statement(result, run->statement, error))
        return false;
    if (result_row_count(result) == 0)
        explain_empty(invocation, report);
    return true;
}

static bool run(struct invocation *invocation, GError **error)
{
    if (invocation_option(invocation, OPTION_LIST))
        return list_reports(invocation, error);
    g_autoptr(Report) report = take_report(invocation, error);
    g_autoptr(TypeMask) needed =
        report ? report_needed_types(report, invocation_selects_within_types(invocation)) : NULL;
    return report && invocation_open(invocation, needed, error) &&
           answer_report(invocation, report, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "NAME TRACE...",
    .purpose = "a named table, such as hot-methods; --list names them",
    .details = "Prints a named table, for the selected events. Every view of `jfr view` is here\n"
               "under its own name, and so is each .sql file in $XDG_CONFIG_HOME/tine/reports.\n"
               "A table for people may stop after its top rows; the other formats never do.\n",
    .run = run,
};
