#include "viewer/commands/command.h"

#include "viewer/output/message.h"

static bool list(struct invocation *invocation)
{
    static const struct sql_column columns[] = {{.name = "trace"},
                                                {.name = "size", .unit = UNIT_BYTES},
                                                {.name = "used"},
                                                {.name = "state"},
                                                {.name = "file"}};
    g_autoptr(Result) result = invocation_new_result(invocation);
    result_add_columns(result, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) entries = cache_list();
    for (unsigned i = 0; i < entries->len; i++) {
        const struct cache_entry *entry = &g_array_index(entries, struct cache_entry, i);
        bool is_current;
        g_autofree char *trace = cache_entry_trace(entry, &is_current);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(entry->used.tv_sec);
        g_autofree char *used = time ? g_date_time_format(time, "%F %T") : NULL;
        result_add_row(result, (struct sql_cell[]){text_cell(trace), integer_cell(entry->bytes),
                                                   text_cell(used),
                                                   text_cell(is_current ? "current" : "stale"),
                                                   text_cell(entry->path)});
    }
    result_finish(result);
    return true;
}

static bool clear(GError **error)
{
    g_autoptr(GArray) entries = cache_list();
    if (!cache_clear(entries, error))
        return false;
    int64_t bytes = 0;
    for (unsigned i = 0; i < entries->len; i++)
        bytes += g_array_index(entries, struct cache_entry, i).bytes;
    tell("removed %u %s, %s", entries->len, entries->len == 1 ? "index" : "indexes",
         spell_bytes((double)bytes).text);
    return true;
}

static bool run(struct invocation *invocation, GError **error)
{
    int verb = invocation_take_verb(invocation, error);
    if (verb < 0)
        return false;
    bool is_list = verb == 0;
    if (invocation->arguments.operands->len > 0)
        return fail(error, TINE_ERROR_USAGE, "tine cache %s takes no operand",
                    is_list ? "list" : "clear");
    return is_list ? list(invocation) : clear(error);
}

const struct command cache_command = {
    .name = "cache",
    .operands = "list|clear",
    .verbs = "list clear",
    .purpose = "list or remove the indexes that are kept",
    .details = "  list     lists the indexes in $XDG_CACHE_HOME/tine, the last used first\n"
               "  clear    removes them; a tine that is running goes on with those it has open\n\n"
               "A stale index will not be used again: its trace has changed or gone, or\n"
               "another version of tine made it.\n",
    .run = run,
};
