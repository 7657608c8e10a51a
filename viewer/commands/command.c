#include "viewer/commands/command.h"

#include "index/model/repeats.h"
#include "viewer/commands/help.h"
#include "viewer/commands/nearby.h"
#include "viewer/output/message.h"

enum status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_USAGE,
    STATUS_DAMAGED,
    STATUS_PAST_LIMIT
};

const struct command *const commands[] = {
    &summary_command,
    &print_command,
    &sql_command,
    &report_command,
    &findings_command,
    &diff_command,
    &export_command,
    &index_command,
    &cache_command,
    &bookmark_command,
    NULL,
};

/* Takes the command's name off the operands. NULL if the first of them seems to be a wrong one. */
static const struct command *take_command(GPtrArray *operands, GError **error)
{
    const char *word = operands->len > 0 ? operands->pdata[0] : "-";
    struct nearest nearest = {.word = word};
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, word) == 0) {
            g_ptr_array_remove_index(operands, 0);
            return *command;
        }
        nearest_offer(&nearest, (*command)->name);
    }
    bool is_trace = strcmp(word, "-") == 0 || strpbrk(word, "./") ||
                    g_file_test(word, G_FILE_TEST_EXISTS) || (!nearest.name && operands->len == 1);
    if (is_trace)
        return &view_command;
    fail_at_word(error, "tine", word,
                 nearest.name ? "no such command or file"
                              : "no such command or file; see tine --help",
                 nearest.name);
    return NULL;
}

static bool takes_its_options(const struct command *command, const struct arguments *arguments,
                              GError **error)
{
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const char *owner = options[option].commands;
        if (arguments->values[option] && owner && !option_is_of(&options[option], command->name))
            return fail(error, TINE_ERROR_USAGE, "%s is an option of tine %s only",
                        options[option].name, owner);
    }
    return true;
}

/* The viewer on a running JVM follows it unasked. */
static bool take_jvm(struct invocation *invocation, GPtrArray *paths, GError **error)
{
    char **follow = &invocation->arguments.values[OPTION_FOLLOW];
    if (!invocation->command->name && invocation->output.width &&
        invocation->format == RESULT_TABLE && !*follow)
        *follow = g_strdup("");
    return nearby_add_jvm(invocation, paths, error);
}

static bool run_command(struct invocation *invocation, GPtrArray *paths, GError **error)
{
    if (invocation_option(invocation, OPTION_PID) && !take_jvm(invocation, paths, error))
        return false;
    if (invocation->command->name || invocation->arguments.operands->len > 0)
        return invocation->command->run(invocation, error);
    nearby_list(invocation);
    return true;
}

/* "tine help print" is "tine print --help", unless there is a file of that name. */
static void take_help(struct arguments *arguments)
{
    const GPtrArray *operands = arguments->operands;
    if (operands->len == 0 || strcmp(operands->pdata[0], "help") != 0 ||
        g_file_test("help", G_FILE_TEST_EXISTS))
        return;
    g_ptr_array_remove_index(arguments->operands, 0);
    if (!arguments->values[OPTION_HELP])
        arguments->values[OPTION_HELP] = g_strdup("");
}

static bool answer(struct invocation *invocation, char *const *words, GPtrArray *paths,
                   GError **error)
{
    struct arguments *arguments = &invocation->arguments;
    if (!arguments_parse(arguments, words, error))
        return false;
    take_help(arguments);
    const struct command *command = take_command(arguments->operands, error);
    if (!command)
        return false;
    if (arguments->values[OPTION_HELP] && command->name)
        help_on_command(invocation->output.text, command);
    else if (arguments->values[OPTION_HELP])
        help_on_program(invocation->output.text);
    else if (arguments->values[OPTION_VERSION])
        append_string(invocation->output.text, PACKAGE_STRING "\n");
    else
        return takes_its_options(command, arguments, error) &&
               invocation_read_options(invocation, command, error) &&
               run_command(invocation, paths, error);
    return true;
}

static enum status tell_damage(const struct snapshot *snapshot)
{
    for (unsigned i = 0; snapshot && i < snapshot->damage->len; i++)
        tell("%s", (const char *)snapshot->damage->pdata[i]);
    return snapshot && snapshot->damage->len > 0 ? STATUS_DAMAGED : STATUS_DONE;
}

static void tell_repeats(const struct snapshot *snapshot)
{
    g_autofree char *notice = snapshot ? repeats_notice(snapshot) : NULL;
    if (notice)
        tell("%s", notice);
}

int command_line_run(char *const *words)
{
    g_autoptr(GPtrArray) found_paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    output_init(&invocation.output, &invocation.bar);
    bool is_answered = answer(&invocation, words, found_paths, &error);
    invocation_finish(&invocation, is_answered ? &error : NULL);
    tell_repeats(invocation.snapshot);
    enum status status = tell_damage(invocation.snapshot);
    if (!error)
        return invocation.is_past_limit ? STATUS_PAST_LIMIT : (int)status;
    tell_error(error);
    return error_is_usage(error) ? STATUS_USAGE : STATUS_FAILED;
}
