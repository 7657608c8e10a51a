#include "viewer/commands/invocation.h"

#include "index/pauses/notices.h"
#include "viewer/commands/help.h"
#include "viewer/output/message.h"
#include "viewer/screen/config.h"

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

bool invocation_read_options(struct invocation *invocation, const struct command *command,
                             GError **error)
{
    invocation->command = command;
    return read_format(invocation, error) && read_types(invocation, error) &&
           read_moment(invocation, OPTION_FROM, &invocation->from, error) &&
           read_moment(invocation, OPTION_TO, &invocation->to, error) &&
           read_zone(invocation, error);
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
    struct workspace_options choices = {
        .no_cache = invocation_option(invocation, OPTION_NO_CACHE),
        .needed_types = invocation->needed_types,
    };
    invocation->workspace =
        workspace_open((const char *const *)invocation->arguments.operands->pdata, &choices, error);
    return invocation->workspace != NULL;
}

static void tell_if_unmatched(const struct snapshot *snapshot, const char *pattern)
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
    tell("--events: %s", mistake.message);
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
    if (selection->from > selection->to)
        return fail(error, TINE_ERROR_USAGE, "--from %s is later than --to %s", from, to);
    if (selection->from > snapshot->end_ts || selection->to < snapshot->start_ts)
        tell("the time range is outside the trace, which runs from %s to %s",
             spell_date_time(&invocation->time_style, snapshot->start_ts, 3).text,
             spell_date_time(&invocation->time_style, snapshot->end_ts, 3).text);
    return true;
}

static bool select_by_filter(struct invocation *invocation, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_FILTER);
    if (!text)
        return true;
    g_auto(Mistake) mistake = {0};
    invocation->filter =
        filter_compile_in_zone(text, invocation->snapshot, invocation->zone, &mistake);
    invocation->selection.filter = invocation->filter;
    return invocation->filter ||
           fail_with_mistake(error, options[OPTION_FILTER].name, text, &mistake);
}

bool invocation_open(struct invocation *invocation, const struct type_mask *needed_types,
                     GError **error)
{
    if (!invocation_open_workspace(invocation, needed_types, error) ||
        !workspace_build(invocation->workspace, progress_bar_start(&invocation->bar, "Indexing"),
                         error))
        return false;
    progress_bar_stop(&invocation->bar);
    invocation->snapshot = snapshot_take(invocation->workspace);
    invocation->time_style = time_style_of(invocation->snapshot, invocation->zone);
    g_autofree char *clocks = invocation->snapshot->trace_count > 1
                                  ? unrelated_clocks_notice(invocation->snapshot)
                                  : NULL;
    if (clocks)
        tell("%s", clocks);
    invocation->selection = SELECT_ALL;
    invocation->selection.types = invocation->types;
    for (unsigned i = 0; invocation->types && i < invocation->types->patterns->len; i++)
        tell_if_unmatched(invocation->snapshot, invocation->types->patterns->pdata[i]);
    return select_times(invocation, error) && select_by_filter(invocation, error);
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
