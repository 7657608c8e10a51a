#include "viewer/commands/replay.h"

#include "viewer/commands/command.h"
#include "viewer/screen/address.h"
#include "viewer/screen/overlays/covers.h"
#include "viewer/screen/views/query.h"

static bool replay_report(struct invocation *invocation, const char *name, GKeyFile *state,
                          GError **error)
{
    g_autoptr(Report) report = report_load(name, query_saved_order(state), error);
    return report && answer_report(invocation, report, error);
}

static bool tabulate(struct invocation *invocation, const struct view_ops *view, GKeyFile *state,
                     GError **error)
{
    struct selection selection = invocation->selection;
    g_autoptr(GArray) feedlets = NULL;
    if (!address_read_threads(state, invocation->snapshot, &feedlets, error))
        return false;
    selection.feedlets = feedlets;
    g_autoptr(Result) result = invocation_new_result(invocation);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const struct tabulation table = {.snapshot = invocation->snapshot,
                                     .selection = &selection,
                                     .state = state,
                                     .time_style = invocation->time_style,
                                     .shows_secrets =
                                         invocation_option(invocation, OPTION_SHOW_SECRETS) != NULL,
                                     .is_for_people = invocation->format == RESULT_TABLE,
                                     .progress = progress_bar_start(&invocation->bar, "Querying"),
                                     .result = result,
                                     .warnings = warnings};
    bool is_written = tabulate_screen(view, &table, error);
    for (unsigned i = 0; i < warnings->len; i++)
        invocation_tell(invocation, warnings->pdata[i]);
    return is_written;
}

bool replay_view(struct invocation *invocation, const struct view_ops *view, GKeyFile *state,
                 GError **error)
{
    return invocation_open(invocation, NULL, error) && tabulate(invocation, view, state, error);
}

/* Queries and reports look as their own commands print them, which also explain what is wrong. */
bool replay_bookmark(struct invocation *invocation, const struct bookmark *bookmark, GError **error)
{
    g_autoptr(GKeyFile) state = bookmark_view_state(bookmark);
    g_autofree char *report = g_key_file_get_string(state, VIEW_STATE, "report", NULL);
    const struct view_ops *view = view_named(bookmark_view(bookmark));
    if (bookmark->values[BOOKMARK_SQL]) {
        g_autofree char *query =
            sql_ordered(bookmark->values[BOOKMARK_SQL], query_saved_order(state));
        return invocation_open(invocation, NULL, error) && answer_query(invocation, query, error);
    }
    if (report)
        return invocation_open(invocation, NULL, error) &&
               replay_report(invocation, report, state, error);
    if (!view)
        return fail(error, TINE_ERROR_FAILED, "%s: there is no view named \"%s\"", bookmark->path,
                    bookmark_view(bookmark));
    return replay_view(invocation, view, state, error);
}
