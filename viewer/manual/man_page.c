#include "viewer/commands/help.h"
#include "viewer/manual/manual.h"
#include "viewer/screen/actions.h"

static const char *const files[][2] = {
    {"$XDG_CACHE_HOME/tine", "Indexes. They are rebuilt when missing."},
    {"$XDG_CONFIG_HOME/tine", "Your settings, keys, themes and reports."},
    {"$XDG_DATA_HOME/tine", "Bookmarks and marks."},
    {"$XDG_STATE_HOME/tine", "The history of queries and filters."},
};

static const char *const variables[][2] = {
    {"NO_COLOR", "Unless it is empty, the viewer uses no colour."},
    {"TMPDIR", "Where pipes and archives are spooled, and indexes that are not kept."},
};

/* Ends the line. "\&" keeps a line that starts with a dot or a quote from being a request. */
static void add_line(GString *out, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "`", "\\(ga", 0);
    g_string_replace(escaped, "^", "\\(ha", 0);
    g_string_replace(escaped, "~", "\\(ti", 0);
    g_string_append_printf(out, "\\&%s\n", escaped->str);
}

static void add_entry(GString *out, const char *term, const char *meaning)
{
    g_string_append(out, ".TP\n.B\n");
    add_line(out, term);
    add_line(out, meaning);
}

/* The text is laid out for --help, so its lines stay as they are. */
static void add_block(GString *out, const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(stripped, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line == ' ' || (line > lines && *line[-1] == ' '))
            g_string_append(out, ".br\n");
        if (**line)
            add_line(out, *line);
        else
            g_string_append(out, ".PP\n");
    }
}

static void add_options(GString *out, const char *command)
{
    for (const struct option_info *option = options; option < options + OPTION_COUNT; option++) {
        g_autofree char *term = g_strjoin(" ", option->name, option->value_name, NULL);
        if (option_is_of(option, command))
            add_entry(out, term, option->help);
    }
}

static void add_commands(GString *out)
{
    g_string_append(out, ".SH COMMANDS\n");
    for (const struct command *const *command = commands; *command; command++) {
        g_autofree char *usage = help_usage(*command);
        g_string_append(out, ".SS\n");
        add_line(out, usage);
        add_block(out, (*command)->details);
        add_options(out, (*command)->name);
    }
}

static void add_keys(GString *out)
{
    g_string_append(out, ".SH KEYS\nEach is followed by the name of its action.\n");
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        const struct action_info *info = &actions[action];
        if (action == 0 || strcmp(info->section, info[-1].section) != 0)
            g_string_append_printf(out, ".SS %s\n", info->section);
        g_autofree char *meaning = g_strdup_printf("%s (%s)", info->help, info->name);
        add_entry(out, info->keys, meaning);
    }
}

static void add_pairs(GString *out, const char *section, const char *const (*pairs)[2],
                      size_t count)
{
    g_string_append_printf(out, ".SH %s\n", section);
    for (size_t i = 0; i < count; i++)
        add_entry(out, pairs[i][0], pairs[i][1]);
}

void write_man_page(GString *out)
{
    g_string_append(out,
                    ".TH TINE 1 \"\" \"" PACKAGE_STRING "\"\n.nh\n.ad l\n"
                    ".SH NAME\ntine \\- view and query traces of Java virtual machines\n"
                    ".SH SYNOPSIS\n.B tine\n[\\fICOMMAND\\fR] [\\fIOPTIONS\\fR] \\fITRACE\\fR...\n"
                    ".SH DESCRIPTION\n");
    add_block(out, view_command.details);
    g_string_append(out, ".PP\n");
    add_block(out, help_closing_notes);
    g_string_append(out, ".SH OPTIONS\nThey may stand before or after the operands.\n");
    add_options(out, NULL);
    add_commands(out);
    add_keys(out);
    add_pairs(out, "ENVIRONMENT", variables, G_N_ELEMENTS(variables));
    add_pairs(out, "FILES", files, G_N_ELEMENTS(files));
    g_string_append(
        out, ".SH SEE ALSO\n.BR jfr (1),\n.BR jcmd (1),\n"
             "and the manual in \\fIshare/doc/tine\\fR, beside the program's \\fIbin\\fR.\n");
}
