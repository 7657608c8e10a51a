#include "viewer/commands/command.h"

#include "viewer/output/message.h"

bool answer_query(struct invocation *invocation, const char *query, GError **error)
{
    g_autoptr(SqlSession) session = sql_open(invocation->snapshot, &invocation->selection, NULL,
                                             progress_bar_start(&invocation->bar, "Querying"));
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(session, query, &mistake);
    if (!statement)
        return fail_with_mistake(error, "query", query, &mistake);
    g_autoptr(Result) result = invocation_new_result(invocation);
    return result_write_statement(result, statement, error);
}

static bool run(struct invocation *invocation, GError **error)
{
    const char *query = invocation_take_operand(invocation, "QUERY", error);
    /* A partial index would number stacks and feedlets differently from one query to the next. */
    return query && invocation_open(invocation, NULL, error) &&
           answer_query(invocation, query, error);
}

const struct command sql_command = {
    .name = "sql",
    .operands = "QUERY TRACE...",
    .purpose = "run one read-only SQL statement",
    .details =
        "Runs one read-only SQLite statement. --events, --filter, --from and --to narrow\n"
        "its tables: events, frames, feedlets, event_types, properties, traces, jvms, and\n"
        "one for each event type. Times and spans are nanoseconds. For example:\n\n"
        "  tine sql 'SELECT thread_name, max(dur) FROM \"jdk.ThreadPark\" GROUP BY 1' a.jfr\n",
    .run = run,
};
