#include "viewer/commands/command.h"

#include "index/sql/event_rows.h"
#include "viewer/commands/following.h"
#include "viewer/commands/selecting.h"
#include "viewer/output/event_json.h"
#include "viewer/output/event_text.h"

/* What lasts from one snapshot to the next, when a trace is followed. */
struct printing {
    struct invocation *invocation;
    unsigned stack_depth;
    bool wants_rows;
    bool has_begun, has_printed, has_omitted;
    struct result *result;
    char *row_type;     /* whose fields the rows have; NULL for those of all events */
    GPtrArray *columns; /* their names */
};

static void printing_clear(struct printing *printing)
{
    g_clear_pointer(&printing->result, result_free);
    g_clear_pointer(&printing->columns, g_ptr_array_unref);
    g_free(printing->row_type);
}

typedef struct printing Printing;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printing, printing_clear)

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

static void print_whole_events(struct printing *printing, struct walk *walk)
{
    struct invocation *invocation = printing->invocation;
    struct output *output = &invocation->output;
    g_auto(Printer) printer;
    printer_init(&printer, output->text, invocation->snapshot, &invocation->time_style,
                 printing->stack_depth);
    printer.is_one_line = invocation->format == RESULT_JSONL;
    if (invocation->format == RESULT_JSON && !printing->has_begun)
        append_string(output->text, EVENT_JSON_OPENING);
    for (struct event event; output_offer(output) && walk_next(walk, &event);
         printing->has_printed = true)
        append_event(&printer, &event, invocation->format, !printing->has_printed);
    printing->has_omitted |= printer.omissions > 0;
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
    /* A trace that is followed may yet have events of the others, or declare more. */
    if (invocation->workspace->follower && invocation->types &&
        (declared_count > 1 || invocation->types->patterns->len > 1 ||
         strpbrk(invocation->types->patterns->pdata[0], "*?")))
        return NULL;
    return declared_count == 1 ? declared : present_count == 1 ? present : NULL;
}

static void begin_rows(struct printing *printing)
{
    const struct event_type *type = only_type(printing->invocation);
    g_autoptr(EventRows) rows = event_rows_new(printing->invocation->snapshot, type);
    const GArray *columns = event_rows_columns(rows);
    printing_clear(printing);
    printing->row_type = type ? g_strdup(type->name) : NULL;
    printing->result = invocation_new_result(printing->invocation);
    printing->columns = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < columns->len; i++) {
        const struct sql_column *column =
            &g_array_index(columns, struct sql_column_entry, i).column;
        result_add_column(printing->result, column);
        g_ptr_array_add(printing->columns, g_strdup(column->name));
    }
}

/* Where the heading's columns are among the rows' own. A later chunk can add fields to a type. */
static unsigned *find_places(const struct printing *printing, const struct event_rows *rows)
{
    const GArray *columns = event_rows_columns(rows);
    unsigned *places = g_new0(unsigned, printing->columns->len);
    for (unsigned i = 0; i < columns->len; i++) {
        const char *name = g_array_index(columns, struct sql_column_entry, i).column.name;
        unsigned place;
        if (g_ptr_array_find_with_equal_func(printing->columns, name, g_str_equal, &place))
            places[place] = i;
    }
    return places;
}

/* The heading waits for the first event, by when its type is sure to be declared. */
static void print_rows(struct printing *printing, struct walk *walk)
{
    const struct snapshot *snapshot = printing->invocation->snapshot;
    struct event event;
    if (!walk_next(walk, &event))
        return;
    if (!printing->result)
        begin_rows(printing);
    g_autoptr(EventRows) rows = event_rows_new(
        snapshot, printing->row_type ? snapshot_type(snapshot, printing->row_type) : NULL);
    g_autofree unsigned *places = find_places(printing, rows);
    g_autofree struct sql_cell *row = g_new(struct sql_cell, printing->columns->len);
    do {
        const struct sql_cell *cells = event_rows_read(rows, &event);
        for (unsigned i = 0; i < printing->columns->len; i++)
            row[i] = cells[places[i]];
    } while (result_add_row(printing->result, row) && walk_next(walk, &event));
    printing->has_printed = true;
    /* A table's widths come from its rows, so each snapshot's make one of their own. */
    if (printing->invocation->format == RESULT_TABLE) {
        result_finish(printing->result);
        g_clear_pointer(&printing->result, result_free);
    }
}

static void print_snapshot(struct printing *printing, struct progress *progress)
{
    const struct invocation *invocation = printing->invocation;
    g_autoptr(Walk) walk =
        walk_new(invocation->snapshot, &invocation->selection, WALK_WINDOW, progress);
    if (printing->wants_rows)
        print_rows(printing, walk);
    else
        print_whole_events(printing, walk);
    printing->has_begun = true;
}

static void finish_printing(struct printing *printing)
{
    struct invocation *invocation = printing->invocation;
    if (printing->wants_rows && !printing->has_printed)
        begin_rows(printing);
    if (printing->result)
        result_finish(printing->result);
    if (invocation->format == RESULT_JSON)
        append_string(invocation->output.text, EVENT_JSON_CLOSING);
    if (printing->has_omitted)
        invocation_tell(invocation, "some events are too large or too deeply nested to print "
                                    "whole; parts of them were left out");
}

static bool print_as_they_come(struct printing *printing, GError **error)
{
    g_auto(Pursuit) pursuit;
    pursuit_init(&pursuit, printing->invocation);
    while (!pursuit.has_ended) {
        if (!pursuit_next(&pursuit, error))
            return false;
        print_snapshot(printing, NULL);
    }
    finish_printing(printing);
    return pursuit.was_stopped || invocation_check_names(printing->invocation, error);
}

static bool run(struct invocation *invocation, GError **error)
{
    g_auto(Printing) printing = {.invocation = invocation,
                                 .wants_rows = invocation_option(invocation, OPTION_FORMAT) &&
                                               invocation->format != RESULT_JSON &&
                                               invocation->format != RESULT_JSONL};
    /* Rows hold ids of stacks and feedlets, which agree with SQL's only in a whole index. */
    const struct type_mask *needed = printing.wants_rows ? NULL : invocation->types;
    if (!arguments_stack_depth(&invocation->arguments, &printing.stack_depth, error))
        return false;
    if (invocation_option(invocation, OPTION_FOLLOW))
        return invocation_open_workspace(invocation, needed, error) &&
               print_as_they_come(&printing, error);
    if (!invocation_open(invocation, needed, error))
        return false;
    print_snapshot(&printing, progress_bar_start(&invocation->bar, "Printing"));
    finish_printing(&printing);
    return true;
}

const struct command print_command = {
    .name = "print",
    .operands = "TRACE...",
    .purpose = "events with every field, as text or JSON",
    .details = "Prints events with every field, in the order in which they ended. --json has the\n"
               "shape and the values of `jfr print --json`; --format jsonl puts each event on a\n"
               "line. With csv, tsv or table, a row has the columns of the SQL table `events`,\n"
               "and the fields too if --events selects one type. With --follow, each event is\n"
               "printed once as it is written, until the JVM ends or you press Ctrl-C.\n",
    .run = run,
};
