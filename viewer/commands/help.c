#include "viewer/commands/help.h"

enum {
    TERM_WIDTH = 20
};

const char help_closing_notes[] =
    "\nA TRACE is a file, a folder, an archive, or - for standard input.\n"
    "A TIME is 90s or 1m30s from the start, -10s from the end, 14:03:07, or ISO 8601.\n"
    "Exit status: 0 done, 1 error, 2 wrong usage, 3 damaged input (partial results),\n"
    "4 the limit of --fail-on was reached.\n";

static void append_entry(GString *out, const char *name, const char *operands, const char *meaning)
{
    g_autofree char *term = g_strjoin(" ", name, operands, NULL);
    if (strlen(term) > TERM_WIDTH)
        g_string_append_printf(out, "  %s\n  %*s  %s\n", term, TERM_WIDTH, "", meaning);
    else
        g_string_append_printf(out, "  %-*s  %s\n", TERM_WIDTH, term, meaning);
}

/* Every command accepts these, so that they can stand in an alias, but they do nothing there. */
static bool is_for_viewer(enum option option)
{
    return option == OPTION_VIEW || option == OPTION_SET || option == OPTION_THEME ||
           option == OPTION_MOUSE;
}

/* Those that only `owner` takes; with NULL, those that all take. */
static void append_options(GString *out, const struct command *command, const char *owner)
{
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const struct option_info *info = &options[option];
        bool has_own_formats = option == OPTION_FORMAT && command->own_formats;
        if (option_is_of(info, owner) && !(command->name && is_for_viewer(option)))
            append_entry(out, info->name, info->value_name,
                         has_own_formats ? command->own_formats : info->help);
    }
}

char *help_usage(const struct command *command)
{
    return g_strdup_printf("tine %s%s[OPTIONS] %s", command->name ? command->name : "",
                           command->name ? " " : "", command->operands);
}

static void append_opening(GString *out, const struct command *command)
{
    g_autofree char *usage = help_usage(command);
    g_string_append_printf(out, "Usage: %s\n\n%s", usage, command->details);
}

static void append_closing(GString *out, const struct command *command)
{
    g_string_append(out, "\nOptions, before or after the operands:\n");
    if (command->name)
        append_options(out, command, command->name);
    append_options(out, command, NULL);
    g_string_append(out, help_closing_notes);
}

void help_on_program(GString *out)
{
    append_opening(out, &view_command);
    g_string_append(out, "\nCommands (tine COMMAND --help tells more):\n");
    for (const struct command *const *command = commands; *command; command++)
        append_entry(out, (*command)->name, (*command)->operands, (*command)->purpose);
    append_closing(out, &view_command);
}

void help_on_command(GString *out, const struct command *command)
{
    append_opening(out, command);
    append_closing(out, command);
}
