#include "viewer/commands/invocation.h"

#include "index/filter/quantity.h"
#include "viewer/commands/command.h"
#include "viewer/commands/following.h"
#include "viewer/commands/help.h"
#include "viewer/commands/selecting.h"
#include "viewer/output/message.h"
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

/* Its names have to wait for the traces, but a slip in its grammar need not. */
static bool check_filter(const struct invocation *invocation, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_FILTER);
    g_auto(Mistake) mistake = {0};
    return !text || filter_is_well_formed(text, &mistake) ||
           fail_with_mistake(error, options[OPTION_FILTER].name, text, &mistake);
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
           check_filter(invocation, error) && read_zone(invocation, error) &&
           read_retention(invocation, error) && can_follow(invocation, error);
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

bool invocation_selects_within_types(const struct invocation *invocation)
{
    return invocation_option(invocation, OPTION_FROM) || invocation_option(invocation, OPTION_TO) ||
           invocation_option(invocation, OPTION_FILTER);
}

int invocation_take_verb(struct invocation *invocation, GError **error)
{
    const struct command *command = invocation->command;
    g_auto(GStrv) verbs = g_strsplit(command->verbs, " ", -1);
    g_autoptr(GString) phrase = g_string_new(*verbs);
    for (char **verb = verbs + 1; *verb; verb++)
        g_string_append_printf(phrase, "%s%s", verb[1] ? ", " : " or ", *verb);
    struct nearest nearest = {.word = invocation_take_operand(invocation, phrase->str, error)};
    if (!nearest.word)
        return -1;
    for (int place = 0; verbs[place]; place++) {
        if (strcmp(verbs[place], nearest.word) == 0)
            return place;
        nearest_offer(&nearest, verbs[place]);
    }
    g_autofree char *before = g_strconcat("tine ", command->name, NULL);
    fail_at_word(error, before, nearest.word, g_string_prepend(phrase, "expected ")->str,
                 nearest.name);
    return -1;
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
        .builds_whole = invocation->builds_whole,
        .following =
            invocation_option(invocation, OPTION_FOLLOW) ? FOLLOW_ALL : invocation->following,
        .retained_bytes = invocation->retained_bytes,
        .pid = pid ? g_ascii_strtoll(pid, NULL, 10) : 0,
    };
    invocation->workspace =
        workspace_open((const char *const *)invocation->arguments.operands->pdata, &choices, error);
    return invocation->workspace != NULL;
}

void invocation_take_snapshot(struct invocation *invocation)
{
    g_clear_pointer(&invocation->snapshot, snapshot_unref);
    invocation->snapshot = snapshot_take(invocation->workspace);
    invocation->time_style = time_style_of(invocation->snapshot, invocation->zone);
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
