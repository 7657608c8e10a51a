#include "viewer/commands/command.h"

#include "viewer/output/message.h"

static void add_trace(struct result *result, const struct trace_view *view)
{
    const GArray *counts = view->trace->catalog->event_counts;
    uint64_t events = 0;
    for (unsigned i = 0; i < counts->len; i++)
        if (!((const struct layout *)view->layouts->pdata[i])->is_derived)
            events += g_array_index(counts, uint64_t, i);
    events -= view->repeated_events;
    result_add_row(result, (struct sql_cell[]){text_cell(trace_name(view->trace)),
                                               integer_cell((int64_t)events),
                                               integer_cell(view->end_ts - view->start_ts)});
}

static bool run(struct invocation *invocation, GError **error)
{
    static const struct sql_column columns[] = {
        {.name = "trace"}, {.name = "events"}, {.name = "span", .unit = UNIT_NANOSECONDS}};
    if (!invocation_open(invocation, NULL, error))
        return false;
    for (unsigned i = 0; i < invocation->workspace->trace_count; i++) {
        const struct trace *trace = &invocation->workspace->traces[i];
        if (!trace->is_cached && !invocation_option(invocation, OPTION_NO_CACHE))
            tell("%s: the index is not kept: the trace is a pipe or is changing, or the cache "
                 "cannot be written or is full",
                 trace_name(trace));
    }
    g_autoptr(Result) result = invocation_new_result(invocation);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        result_add_column(result, &columns[i]);
    for (unsigned i = 0; i < invocation->snapshot->trace_count; i++)
        add_trace(result, &invocation->snapshot->traces[i]);
    result_finish(result);
    return true;
}

const struct command index_command = {
    .name = "index",
    .operands = "TRACE...",
    .purpose = "build the whole index now",
    .details = "Builds each trace's whole index and keeps it in $XDG_CACHE_HOME/tine, so that\n"
               "later commands start at once. Options that select events do not narrow it.\n",
    .run = run,
};
