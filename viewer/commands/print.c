#include "viewer/commands/command.h"

#include "index/sql/event_rows.h"
#include "viewer/output/event_json.h"
#include "viewer/output/event_text.h"

enum {
    USUAL_STACK_DEPTH = 5
};

static bool read_stack_depth(const struct invocation *invocation, unsigned *depth, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_STACK_DEPTH);
    guint64 number = USUAL_STACK_DEPTH;
    bool is_right = !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL);
    *depth = (unsigned)MIN(number, G_MAXUINT);
    return is_right || fail_at_word(error, options[OPTION_STACK_DEPTH].name, text,
                                    "not a number of frames; write 0 or more", NULL);
}

static void append_event(struct printer *printer, const struct event *event,
                         enum result_format format, bool is_first)
{
    if (format == RESULT_JSON && !is_first)
        append_string(printer->out, ", ");
    if (format == RESULT_TABLE)
        event_append_text(printer, event);
    else
        event_append_json(printer, event);
    if (format == RESULT_JSONL)
        append_string(printer->out, "\n");
}

static void print_whole_events(struct invocation *invocation, struct walk *walk,
                               unsigned stack_depth)
{
    struct output *output = &invocation->output;
    g_auto(Printer) printer;
    printer_init(&printer, output->text, invocation->snapshot, &invocation->time_style,
                 stack_depth);
    printer.is_one_line = invocation->format == RESULT_JSONL;
    if (invocation->format == RESULT_JSON)
        append_string(output->text, EVENT_JSON_OPENING);
    struct event event;
    for (bool is_first = true; output_offer(output) && walk_next(walk, &event); is_first = false)
        append_event(&printer, &event, invocation->format, is_first);
    if (invocation->format == RESULT_JSON)
        append_string(output->text, EVENT_JSON_CLOSING);
    if (printer.omissions > 0)
        invocation_tell(invocation, "some events are too large or too deeply nested to print "
                                    "whole; parts of them were left out");
}

/* The only type that --events selects, or the only such type that has events; else NULL. */
static const struct event_type *only_type(const struct invocation *invocation)
{
    const GPtrArray *types = invocation->snapshot->types;
    const struct event_type *declared = NULL;
    const struct event_type *present = NULL;
    unsigned declared_count = 0;
    unsigned present_count = 0;
    for (unsigned i = 0; invocation->types && i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        if (!type_mask_has(invocation->types, type->name))
            continue;
        declared = type;
        declared_count++;
        present = type->count > 0 ? type : present;
        present_count += type->count > 0;
    }
    return declared_count == 1 ? declared : present_count == 1 ? present : NULL;
}

static void print_rows(struct invocation *invocation, struct walk *walk)
{
    g_autoptr(EventRows) rows = event_rows_new(invocation->snapshot, only_type(invocation));
    g_autoptr(Result) result = invocation_new_result(invocation);
    const GArray *columns = event_rows_columns(rows);
    for (unsigned i = 0; i < columns->len; i++)
        result_add_column(result, &g_array_index(columns, struct sql_column_entry, i).column);
    for (struct event event; walk_next(walk, &event);)
        if (!result_add_row(result, event_rows_read(rows, &event)))
            break;
    result_finish(result);
}

static bool run(struct invocation *invocation, GError **error)
{
    unsigned stack_depth;
    bool wants_rows = invocation_option(invocation, OPTION_FORMAT) &&
                      invocation->format != RESULT_JSON && invocation->format != RESULT_JSONL;
    /* Rows hold ids of stacks and feedlets, which agree with SQL's only in a whole index. */
    if (!read_stack_depth(invocation, &stack_depth, error) ||
        !invocation_open(invocation, wants_rows ? NULL : invocation->types, error))
        return false;
    g_autoptr(Walk) walk = walk_new(invocation->snapshot, &invocation->selection, WALK_WINDOW,
                                    progress_bar_start(&invocation->bar, "Printing"));
    if (wants_rows)
        print_rows(invocation, walk);
    else
        print_whole_events(invocation, walk, stack_depth);
    return true;
}

const struct command print_command = {
    .name = "print",
    .operands = "TRACE...",
    .purpose = "events with every field, as text or JSON",
    .details = "Prints events with every field, in the order in which they ended. --json has the\n"
               "shape and the values of `jfr print --json`; --format jsonl puts each event on a\n"
               "line. With csv, tsv or table, a row has the columns of the SQL table `events`,\n"
               "and the fields too if --events selects one type.\n",
    .run = run,
};
