#include "viewer/commands/invocation.h"

#include "index/filter/quantity.h"
#include "index/pauses/notices.h"
#include "viewer/commands/command.h"
#include "viewer/commands/following.h"
#include "viewer/commands/help.h"
#include "viewer/output/message.h"
#include "viewer/screen/config.h"

enum {
    LEAST_RETAINED_BYTES = 64 * 1024
};

static bool fail_at_value(const struct invocation *invocation, enum option option,
                          const char *message, const char *nearest, GError **error)
{
    return fail_at_word(error, options[option].name, invocation_option(invocation, option), message,
                        nearest);
}

static bool read_format(struct invocation *invocation, GError **error)
{
    const char *name = invocation_option(invocation, OPTION_FORMAT);
    bool wants_json = invocation_option(invocation, OPTION_JSON);
    if (wants_json && name && strcmp(name, result_format_names[RESULT_JSON]) != 0)
        return fail(error, TINE_ERROR_USAGE, "--json contradicts --format %s", name);
    invocation->format = wants_json ? RESULT_JSON : RESULT_TABLE;
    const struct command *command = invocation->command;
    if (!name || (command->has_format && command->has_format(name)))
        return true;
    struct nearest nearest = {.word = name};
    for (invocation->format = 0; invocation->format < RESULT_FORMAT_COUNT; invocation->format++) {
        if (strcmp(name, result_format_names[invocation->format]) == 0)
            return true;
        nearest_offer(&nearest, result_format_names[invocation->format]);
    }
    g_autofree char *message = g_strconcat(
        "the format must be ",
        command->own_formats ? command->own_formats : options[OPTION_FORMAT].help, NULL);
    return fail_at_value(invocation, OPTION_FORMAT, message, nearest.name, error);
}

static bool read_types(struct invocation *invocation, GError **error)
{
    const char *list = invocation_option(invocation, OPTION_EVENTS);
    if (!list)
        return true;
    invocation->types = type_mask_new();
    g_auto(GStrv) patterns = g_strsplit(list, ",", -1);
    for (char **pattern = patterns; *pattern; pattern++)
        if (*g_strstrip(*pattern))
            type_mask_add(invocation->types, *pattern);
    return invocation->types->patterns->len > 0 ||
           fail(error, TINE_ERROR_USAGE, "--events names no event type");
}

static bool read_moment(const struct invocation *invocation, enum option option,
                        struct moment *moment, GError **error)
{
    const char *text = invocation_option(invocation, option);
    g_autoptr(GError) cause = NULL;
    return !text || moment_parse(text, moment, &cause) ||
           fail_at_value(invocation, option, cause->message, NULL, error);
}

static bool read_zone(struct invocation *invocation, GError **error)
{
    const char *name = invocation_option(invocation, OPTION_TIMEZONE);
    if (!name)
        return true;
    invocation->zone = time_zone_named(name);
    return invocation->zone ||
           fail_at_value(invocation, OPTION_TIMEZONE, TIME_ZONE_ADVICE, NULL, error);
}

static bool read_retention(struct invocation *invocation, GError **error)
{
    static const struct field size = {.unit = UNIT_BYTES};
    const char *text = invocation_option(invocation, OPTION_RETAIN);
    long double bytes;
    if (!text)
        return true;
    if (!quantity_parse(text, &size, NULL, NULL, &bytes) || !(bytes >= LEAST_RETAINED_BYTES))
        return fail_at_value(invocation, OPTION_RETAIN,
                             "not a size of 64kB or more; write 500MB or 4GB, for example", NULL,
                             error);
    invocation->retained_bytes = (uint64_t)MIN(bytes, INT64_MAX);
    return invocation_option(invocation, OPTION_FOLLOW) || invocation->command == &view_command ||
           fail(error, TINE_ERROR_USAGE, "--retain needs --follow");
}

static bool can_follow(const struct invocation *invocation, GError **error)
{
    const struct command *command = invocation->command;
    return !invocation_option(invocation, OPTION_FOLLOW) ||
           (command != &index_command && command != &diff_command) ||
           fail(error, TINE_ERROR_USAGE,
                "tine %s cannot follow a trace; without --follow it reads what is there now",
                command->name);
}

bool invocation_read_options(struct invocation *invocation, const struct command *command,
                             GError **error)
{
    invocation->command = command;
    return read_format(invocation, error) && read_types(invocation, error) &&
           read_moment(invocation, OPTION_FROM, &invocation->from, error) &&
           read_moment(invocation, OPTION_TO, &invocation->to, error) &&
           read_zone(invocation, error) && read_retention(invocation, error) &&
           can_follow(invocation, error);
}

static bool has_operand(const struct invocation *invocation, const char *name, GError **error)
{
    g_autofree char *usage = help_usage(invocation->command);
    return invocation->arguments.operands->len > 0 ||
           fail(error, TINE_ERROR_USAGE, "%s is missing; usage: %s (see --help)", name, usage);
}

const char *invocation_take_operand(struct invocation *invocation, const char *name, GError **error)
{
    if (!has_operand(invocation, name, error))
        return NULL;
    return g_ptr_array_steal_index(invocation->arguments.operands, 0);
}

bool invocation_open_workspace(struct invocation *invocation, const struct type_mask *needed_types,
                               GError **error)
{
    if (!has_operand(invocation, "TRACE", error))
        return false;
    invocation->needed_types = needed_types ? type_mask_new() : NULL;
    for (unsigned i = 0; needed_types && i < needed_types->patterns->len; i++)
        type_mask_add(invocation->needed_types, needed_types->patterns->pdata[i]);
    const char *pid = invocation_option(invocation, OPTION_PID);
    struct workspace_options choices = {
        .no_cache = invocation_option(invocation, OPTION_NO_CACHE),
        .needed_types = invocation->needed_types,
        .following =
            invocation_option(invocation, OPTION_FOLLOW) ? FOLLOW_ALL : invocation->following,
        .retained_bytes = invocation->retained_bytes,
        .pid = pid ? g_ascii_strtoll(pid, NULL, 10) : 0,
    };
    invocation->workspace =
        workspace_open((const char *const *)invocation->arguments.operands->pdata, &choices, error);
    return invocation->workspace != NULL;
}

static void tell_if_unmatched(const struct snapshot *snapshot, const char *pattern, bool may_grow)
{
    struct nearest nearest = {.word = pattern};
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type_pattern_matches(pattern, type->name))
            return;
        nearest_offer(&nearest, type->name);
    }
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, 0, 0, "no event type matches %s", pattern);
    mistake_suggest(&mistake, &nearest);
    tell("--events: %s%s", may_grow ? "so far, " : "", mistake.message);
}

static bool is_growing(const struct invocation *invocation)
{
    return invocation->workspace->follower && !follower_has_ended(invocation->workspace->follower);
}

/* One range serves all traces, so it takes all or nothing of one that is on another clock. */
static void tell_of_other_clocks(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        const struct trace_view *trace = &snapshot->traces[i];
        if (trace->clock != CLOCK_NONE &&
            (trace->end_ts < snapshot->start_ts || trace->start_ts > snapshot->end_ts))
            tell("--from and --to cannot narrow %s, which is on another clock; open it alone",
                 trace->trace->operand);
    }
}

static bool select_times(struct invocation *invocation, GError **error)
{
    const struct snapshot *snapshot = invocation->snapshot;
    struct selection *selection = &invocation->selection;
    const char *from = invocation_option(invocation, OPTION_FROM);
    const char *to = invocation_option(invocation, OPTION_TO);
    if ((from && !moment_check(invocation->from, snapshot, error)) ||
        (to && !moment_check(invocation->to, snapshot, error)))
        return false;
    if (from)
        selection->from = moment_resolve(invocation->from, snapshot, invocation->zone);
    if (to)
        selection->to = moment_resolve(invocation->to, snapshot, invocation->zone);
    if (from || to)
        tell_of_other_clocks(snapshot);
    if (selection->from > selection->to)
        return fail(error, TINE_ERROR_USAGE, "--from %s is later than --to %s", from, to);
    if ((selection->from > snapshot->end_ts && !is_growing(invocation)) ||
        selection->to < snapshot->start_ts)
        tell("the time range is outside the trace, which runs from %s to %s",
             spell_date_time(&invocation->time_style, snapshot->start_ts, 3).text,
             spell_date_time(&invocation->time_style, snapshot->end_ts, 3).text);
    return true;
}

/* NULL on failure. Without a snapshot, names are not checked. */
static struct filter *compile_filter(const struct invocation *invocation,
                                     const struct snapshot *snapshot, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_FILTER);
    g_auto(Mistake) mistake = {0};
    struct filter *filter = filter_compile_in_zone(text, snapshot, invocation->zone, &mistake);
    if (!filter)
        fail_with_mistake(error, options[OPTION_FILTER].name, text, &mistake);
    return filter;
}

static void tell_if_undeclared(const struct invocation *invocation)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) checked = filter_compile_in_zone(
        filter_text(invocation->filter), invocation->snapshot, invocation->zone, &mistake);
    if (!checked)
        tell("--filter: so far, %s", mistake.message);
}

static bool select_by_filter(struct invocation *invocation, GError **error)
{
    if (!invocation_option(invocation, OPTION_FILTER))
        return true;
    invocation->filter =
        compile_filter(invocation, is_growing(invocation) ? NULL : invocation->snapshot, error);
    invocation->selection.filter = invocation->filter;
    if (invocation->filter && is_growing(invocation))
        tell_if_undeclared(invocation);
    return invocation->filter != NULL;
}

static void tell_unmatched_types(const struct invocation *invocation)
{
    for (unsigned i = 0; invocation->types && i < invocation->types->patterns->len; i++)
        tell_if_unmatched(invocation->snapshot, invocation->types->patterns->pdata[i],
                          is_growing(invocation));
}

bool invocation_check_names(struct invocation *invocation, GError **error)
{
    if (!invocation->filter)
        return true;
    g_autoptr(Filter) checked = compile_filter(invocation, invocation->snapshot, error);
    return checked != NULL;
}

void invocation_take_snapshot(struct invocation *invocation)
{
    g_clear_pointer(&invocation->snapshot, snapshot_unref);
    invocation->snapshot = snapshot_take(invocation->workspace);
    invocation->time_style = time_style_of(invocation->snapshot, invocation->zone);
}

bool invocation_select(struct invocation *invocation, GError **error)
{
    g_autofree char *clocks = invocation->snapshot->trace_count > 1
                                  ? unrelated_clocks_notice(invocation->snapshot)
                                  : NULL;
    if (clocks)
        tell("%s", clocks);
    invocation->selection = SELECT_ALL;
    invocation->selection.types = invocation->types;
    tell_unmatched_types(invocation);
    return select_times(invocation, error) && select_by_filter(invocation, error);
}

bool invocation_open(struct invocation *invocation, const struct type_mask *needed_types,
                     GError **error)
{
    if (!invocation_open_workspace(invocation, needed_types, error))
        return false;
    if (invocation->workspace->follower
            ? !follow_to_end(invocation, error)
            : !workspace_build(invocation->workspace,
                               progress_bar_start(&invocation->bar, "Indexing"), error))
        return false;
    progress_bar_stop(&invocation->bar);
    invocation_take_snapshot(invocation);
    if (invocation->snapshot->events_dropped > 0)
        tell("the answer leaves out the oldest %s events",
             spell_count((int64_t)invocation->snapshot->events_dropped).text);
    return invocation_select(invocation, error);
}

struct result_style invocation_result_style(const struct invocation *invocation)
{
    bool is_ascii = invocation_option(invocation, OPTION_ASCII) || !invocation->output.width ||
                    !g_get_charset(NULL);
    struct table_style table = {.time_style = invocation->time_style,
                                .start_ts =
                                    invocation->snapshot ? invocation->snapshot->start_ts : 0,
                                .is_ascii = is_ascii};
    return (struct result_style){invocation->format, table};
}

struct result *invocation_new_result(struct invocation *invocation)
{
    struct result_style style = invocation_result_style(invocation);
    return result_new(&invocation->output, &style);
}

void invocation_tell(struct invocation *invocation, const char *message)
{
    progress_bar_stop(&invocation->bar);
    output_flush(&invocation->output);
    tell("%s", message);
}

bool invocation_finish(struct invocation *invocation, GError **error)
{
    progress_bar_stop(&invocation->bar);
    return output_finish(&invocation->output, error) &&
           (!invocation->workspace || workspace_check(invocation->workspace, error)) &&
           filter_check(invocation->filter, error);
}

void invocation_clear(struct invocation *invocation)
{
    g_clear_pointer(&invocation->filter, filter_unref);
    g_clear_pointer(&invocation->snapshot, snapshot_unref);
    g_clear_pointer(&invocation->workspace, workspace_close);
    g_clear_pointer(&invocation->needed_types, type_mask_free);
    g_clear_pointer(&invocation->types, type_mask_free);
    g_clear_pointer(&invocation->zone, g_time_zone_unref);
    output_clear(&invocation->output);
    arguments_clear(&invocation->arguments);
}
