#include "viewer/commands/command.h"

#include "index/compare/difference.h"
#include "index/compare/gate.h"
#include "index/compare/wording.h"
#include "viewer/output/change_rows.h"
#include "viewer/output/change_text.h"
#include "viewer/output/message.h"

#define SAMPLE_MEASURES ((1U << SAMPLE_KIND_COUNT) - 1)

struct diff {
    struct invocation *invocation; /* opens AFTER */
    struct invocation before;
    struct comparison_query query;
    struct gate gate;
    const char *graph_format; /* NULL for a table */
    struct comparison *comparison;
};

static bool is_graph_format(const char *name)
{
    return strcmp(name, "svg") == 0 || strcmp(name, "collapsed") == 0;
}

/* What the file's name asks for, or NULL. */
static const char *graph_format_of(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return !dot ? NULL : strcmp(dot, ".folded") == 0 ? "collapsed" : dot + 1;
}

static const struct change *change_at(const struct diff *diff, unsigned place)
{
    return &g_array_index(diff->comparison->changes, struct change, place);
}

static void write_for_programs(struct diff *diff)
{
    g_autoptr(Result) result = invocation_new_result(diff->invocation);
    changes_write_rows(result, diff->comparison);
}

static void write_for_people(struct diff *diff)
{
    struct result_style style = invocation_result_style(diff->invocation);
    changes_write_text(&diff->invocation->output, &style, diff->comparison, diff->query.labels);
}

/* The kind that was asked for; else the first with stacks. SAMPLE_KIND_COUNT if none. */
static enum sample_kind drawn_kind(const struct diff *diff)
{
    unsigned wanted = diff->query.measures ? diff->query.measures : ~0U;
    enum sample_kind kind = 0;
    while (kind < SAMPLE_KIND_COUNT &&
           !(wanted & 1U << kind && comparison_has_stacks(diff->comparison, kind)))
        kind++;
    return kind;
}

static void write_graph(struct diff *diff, enum sample_kind kind)
{
    struct output_sink sink = output_as_sink(&diff->invocation->output);
    if (strcmp(diff->graph_format, "svg") == 0)
        difference_write_svg(diff->comparison, kind, diff->query.labels, &sink.sink);
    else
        difference_write_collapsed(diff->comparison, kind, &sink.sink);
}

static bool read_kinds(struct diff *diff, GError **error)
{
    const char *list = invocation_option(diff->invocation, OPTION_KIND);
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        unsigned measures;
        if (!measures_named(g_strstrip(*name), &measures, error))
            return false;
        diff->query.measures |= measures;
    }
    unsigned asked = diff->query.measures;
    if (diff->graph_format && (asked & ~SAMPLE_MEASURES || asked & (asked - 1)))
        return fail(error, TINE_ERROR_USAGE, "--format %s takes one kind of sample, not --kind %s",
                    diff->graph_format, list);
    return true;
}

static bool read_gate(struct diff *diff, GError **error)
{
    const char *text = invocation_option(diff->invocation, OPTION_FAIL_ON);
    if (text && !gate_parse(text, &diff->gate, error)) {
        g_prefix_error(error, "%s: ", options[OPTION_FAIL_ON].name);
        return false;
    }
    memcpy(diff->query.tolerances, diff->gate.impacts, sizeof diff->query.tolerances);
    diff->query.required = diff->gate.named;
    return true;
}

static bool read_arguments(struct diff *diff, GError **error)
{
    struct invocation *invocation = diff->invocation;
    const char *format = invocation_option(invocation, OPTION_FORMAT);
    const char **labels = diff->query.labels;
    if (!format && !invocation_option(invocation, OPTION_JSON))
        format = graph_format_of(invocation_option(invocation, OPTION_OUTPUT));
    diff->graph_format = format && is_graph_format(format) ? format : NULL;
    diff->query.show_secrets = invocation_option(invocation, OPTION_SHOW_SECRETS);
    if (!read_kinds(diff, error) || !read_gate(diff, error) ||
        !(labels[BEFORE] = invocation_take_operand(invocation, "BEFORE", error)) ||
        !(labels[AFTER] = invocation_take_operand(invocation, "AFTER", error)))
        return false;
    if (invocation->arguments.operands->len > 0)
        return fail(error, TINE_ERROR_USAGE,
                    "diff takes two traces; put a side's several files in a folder");
    if (strcmp(labels[BEFORE], "-") == 0 && strcmp(labels[AFTER], "-") == 0)
        return fail(error, TINE_ERROR_USAGE, "only one of the traces can be standard input");
    return output_redirect(&invocation->output, invocation_option(invocation, OPTION_OUTPUT),
                           (const char *[]){labels[BEFORE], labels[AFTER], NULL}, error);
}

/* Each side is an invocation of its own, so that times count from its own start. */
static bool open_side(struct diff *diff, enum side side, GError **error)
{
    struct invocation *invocation = side == AFTER ? diff->invocation : &diff->before;
    g_autoptr(TypeMask) needed = type_mask_new();
    comparison_add_needed_types(&diff->query, needed);
    g_ptr_array_add(invocation->arguments.operands, (char *)diff->query.labels[side]);
    if (!invocation_open(invocation, needed, error))
        return false;
    diff->query.snapshots[side] = invocation->snapshot;
    diff->query.selections[side] = invocation->selection;
    return true;
}

static bool open_before(struct diff *diff, GError **error)
{
    struct invocation *before = &diff->before;
    for (enum option option = 0; option < OPTION_COUNT; option++)
        before->arguments.values[option] = g_strdup(invocation_option(diff->invocation, option));
    return invocation_read_options(before, &diff_command, error) && open_side(diff, BEFORE, error);
}

/* A gate must not pass because what it guards was not recorded. */
static bool check_compared(const struct diff *diff, GError **error)
{
    unsigned compared = diff->comparison->compared;
    unsigned missing = gate_missing(&diff->gate, compared);
    if (missing)
        return fail(error, TINE_ERROR_FAILED, "--fail-on names %s, which could not be compared",
                    measure_name((unsigned)g_bit_nth_lsf(missing, -1)));
    if (diff->graph_format ? drawn_kind(diff) == SAMPLE_KIND_COUNT : !compared)
        return fail(error, TINE_ERROR_FAILED,
                    "%s and %s have no %s in common to compare; see --kind, and tine summary",
                    diff->query.labels[BEFORE], diff->query.labels[AFTER],
                    diff->graph_format ? "samples" : "samples, pauses or flags");
    return true;
}

static void tell_notes(struct diff *diff)
{
    for (unsigned i = 0; i < diff->comparison->notes->len; i++)
        invocation_tell(diff->invocation, diff->comparison->notes->pdata[i]);
}

static void apply_gate(struct diff *diff)
{
    for (unsigned i = 0; i < diff->comparison->changes->len; i++) {
        if (!gate_is_failed_by(&diff->gate, change_at(diff, i)))
            continue;
        g_autofree char *sentence = change_sentence(change_at(diff, i));
        g_autofree char *message = g_strconcat("past the limit: ", sentence, NULL);
        invocation_tell(diff->invocation, message);
        diff->invocation->is_past_limit = true;
    }
}

static bool answer(struct diff *diff, GError **error)
{
    struct invocation *invocation = diff->invocation;
    diff->query.progress = progress_bar_start(&invocation->bar, "Comparing");
    diff->comparison = comparison_new(&diff->query);
    progress_bar_stop(&invocation->bar);
    bool is_whole = invocation_finish(&diff->before, error) && check_compared(diff, error);
    bool is_for_people = invocation->format == RESULT_TABLE && !diff->graph_format;
    if (!is_whole || !is_for_people)
        tell_notes(diff);
    if (!is_whole)
        return false;
    if (diff->graph_format)
        write_graph(diff, drawn_kind(diff));
    else if (is_for_people)
        write_for_people(diff);
    else
        write_for_programs(diff);
    apply_gate(diff);
    return invocation_finish(invocation, error) && output_keep(&invocation->output, error);
}

/* The caller tells of the damage in one snapshot, and sets the exit status by it. */
static void pass_on_damage(const struct snapshot *from, struct snapshot *to)
{
    for (unsigned i = 0; from && to && i < from->damage->len; i++)
        g_ptr_array_insert(to->damage, (int)i, g_strdup(from->damage->pdata[i]));
}

static bool run(struct invocation *invocation, GError **error)
{
    struct diff diff = {.invocation = invocation};
    output_init(&diff.before.output, &diff.before.bar);
    bool is_done = arguments_parse(&diff.before.arguments, (char *[]){NULL}, error) &&
                   read_arguments(&diff, error) && open_before(&diff, error) &&
                   open_side(&diff, AFTER, error) && answer(&diff, error);
    progress_bar_stop(&diff.before.bar);
    pass_on_damage(diff.before.snapshot, invocation->snapshot);
    g_clear_pointer(&diff.comparison, comparison_unref);
    invocation_clear(&diff.before);
    return is_done;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .purpose = "say what changed",
    .details = "Compares CPU, allocation, locks, pauses and JVM flags, per second, and lists the\n"
               "methods that changed by more than noise explains. The range and the filter apply\n"
               "to each trace. --kind takes a list of kinds of sample, pauses, gc, safepoints\n"
               "and flags. --format svg or collapsed gives a differential flame graph.\n"
               "\n"
               "--fail-on takes a list of these:\n"
               "  regression   any significant increase\n"
               "  20%          a rise, beyond noise, of that much of its kind's total\n"
               "  cpu:10%      the same for one kind\n"
               "  alloc        any significant increase of that kind\n"
               "  flags        any changed flag\n",
    .has_format = is_graph_format,
    .own_formats = "table, csv, tsv, json, jsonl, svg or collapsed",
    .run = run,
};
