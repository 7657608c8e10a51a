#include "viewer/commands/command.h"

#include "viewer/output/message.h"

/* The column of spans has one unit, so a trace that is measured in another has none. */
static void add_trace(struct result *result, const struct trace_view *view, bool is_in_bytes)
{
    const GArray *counts = view->trace->catalog->event_counts;
    uint64_t events = 0;
    for (unsigned i = 0; i < counts->len; i++)
        if (!((const struct layout *)view->layouts->pdata[i])->is_derived)
            events += g_array_index(counts, uint64_t, i);
    events -= view->repeated_events;
    bool has_span = view->clock != CLOCK_NONE && (view->clock == CLOCK_BYTES) == is_in_bytes;
    result_add_row(result,
                   (struct sql_cell[]){
                       text_cell(trace_name(view->trace)), integer_cell((int64_t)events),
                       has_span ? integer_cell(view->end_ts - view->start_ts) : text_cell(NULL)});
}

static void write_traces(struct invocation *invocation)
{
    bool is_in_bytes = invocation->time_style.clock == CLOCK_BYTES;
    const struct sql_column columns[] = {
        {.name = "trace"},
        {.name = "events"},
        {.name = "span", .unit = is_in_bytes ? UNIT_BYTES : UNIT_NANOSECONDS}};
    g_autoptr(Result) result = invocation_new_result(invocation);
    result_add_columns(result, columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < invocation->snapshot->trace_count; i++)
        add_trace(result, &invocation->snapshot->traces[i], is_in_bytes);
    result_finish(result);
}

static bool run(struct invocation *invocation, GError **error)
{
    g_autoptr(TypeMask) no_types = type_mask_new();
    invocation->builds_whole = true;
    if (!invocation_open(invocation, no_types, error))
        return false;
    for (unsigned i = 0; i < invocation->workspace->trace_count; i++) {
        const struct trace *trace = &invocation->workspace->traces[i];
        if (!trace->is_cached && !invocation_option(invocation, OPTION_NO_CACHE))
            tell("%s: the index is not kept: the trace is a pipe or is changing, or the cache "
                 "cannot be written or is full",
                 trace_name(trace));
    }
    write_traces(invocation);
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
