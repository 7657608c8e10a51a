#include "viewer/commands/options.h"

#include "viewer/output/message.h"

#include <string.h>

enum {
    USUAL_STACK_DEPTH = 5
};

static char *join_lists(const char *earlier, const char *later)
{
    return g_strjoin(",", earlier, later, NULL);
}

static char *join_lines(const char *earlier, const char *later)
{
    return g_strjoin("\n", earlier, later, NULL);
}

static char *join_filters(const char *earlier, const char *later)
{
    return g_strdup_printf("(%s) and (%s)", earlier, later);
}

const struct option_info options[OPTION_COUNT] = {
    [OPTION_EVENTS] = {"--events", "A,B*", "only these types, by full name, short name or glob",
                       .join = join_lists},
    [OPTION_FILTER] = {"--filter", "EXPR", "only events like 'dur > 10ms and thread ~ ^http-'",
                       .join = join_filters},
    [OPTION_FROM] = {"--from", "TIME", .help = "only events that start at or after TIME"},
    [OPTION_TO] = {"--to", "TIME", .help = "only events that start before TIME"},
    [OPTION_FORMAT] = {"--format", "FORMAT", .help = "table, csv, tsv, json or jsonl"},
    [OPTION_JSON] = {"--json", .help = "the same as --format json"},
    [OPTION_TIMEZONE] = {"--timezone", "ZONE",
                         .help = "UTC, local, +05:30 or Europe/Paris; default: the trace's"},
    [OPTION_SHOW_SECRETS] = {"--show-secrets", .help = "do not mask what looks like a credential"},
    [OPTION_NO_CACHE] = {"--no-cache", .help = "neither read nor keep a cached index"},
    [OPTION_FOLLOW] = {"--follow", .help = "keep reading as the trace grows"},
    [OPTION_PID] = {"--pid", "PID", .help = "open the recording and GC log of a running JVM"},
    [OPTION_RETAIN] = {"--retain", "SIZE", .help = "how much of a followed trace to keep"},
    [OPTION_VIEW] = {"--view", "NAME", .help = "the viewer's first view; a pipe gets its table"},
    [OPTION_SET] = {"--set", "KEY=VALUE", "that view's settings, as $ in the viewer shows them",
                    .join = join_lines},
    [OPTION_THEME] = {"--theme", "NAME", .help = "the viewer's colours"},
    [OPTION_ASCII] = {"--ascii", .help = "draw with ASCII characters only"},
    [OPTION_MOUSE] = {"--mouse", .help = "let the viewer take clicks, drags and the wheel"},
    [OPTION_HELP] = {"--help", .help = "show help, on the command if one is named"},
    [OPTION_VERSION] = {"--version", .help = "show the version"},
    [OPTION_STACK_DEPTH] = {"--stack-depth", "N", "frames to show of each stack; default: 5",
                            .commands = "print and export"},
    [OPTION_LIST] = {"--list", .help = "list the reports, one a line", .commands = "report"},
    [OPTION_KIND] = {"--kind", "KIND", "of samples: cpu, wall, alloc, lock...",
                     .commands = "diff and export"},
    [OPTION_OUTPUT] = {"--output", "FILE", "or -o: write to this file",
                       .commands = "diff and export"},
    [OPTION_BY] = {"--by", "thread|pool", "give each a root of its own", .commands = "export"},
    [OPTION_LINES] = {"--lines", .help = "tell the lines of a method apart", .commands = "export"},
    [OPTION_OBJECTS] = {"--objects", .help = "end stacks with what was allocated, locked or read",
                        .commands = "export"},
    [OPTION_INVERTED] = {"--inverted", .help = "start stacks from their leaves",
                         .commands = "export"},
    [OPTION_FAIL_ON] = {"--fail-on", "LIMIT", "exit with 4 if it is reached",
                        .commands = "findings and diff"},
    [OPTION_SQL] = {"--sql", "QUERY", "add: the query to save", .commands = "bookmark"},
    [OPTION_NOTE] = {"--note", "TEXT", "add: what the bookmark is for", .commands = "bookmark"},
    [OPTION_FORCE] = {"--force", .help = "add: replace without asking", .commands = "bookmark"},
};

bool option_is_of(const struct option_info *option, const char *command)
{
    if (!option->commands || !command)
        return !option->commands && !command;
    g_auto(GStrv) words = g_strsplit(option->commands, " ", -1);
    return g_strv_contains((const char *const *)words, command);
}

bool fail_at_word(GError **error, const char *before, const char *word, const char *message,
                  const char *nearest)
{
    g_autofree char *text = g_strjoin(" ", before, word, NULL);
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, strlen(before) + 1, strlen(word), "%s", message);
    mistake_suggest(&mistake, &(struct nearest){.name = nearest});
    return fail_with_mistake(error, NULL, text, &mistake);
}

/* A lone "-" is a trace, and "-- a comment" starts a query. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && strcspn(word, " \n") >= strcspn(word, "=");
}

static bool find_option(const char *name, enum option *option, GError **error)
{
    struct nearest nearest = {.word = name};
    if (strcmp(name, "-h") == 0)
        name = options[OPTION_HELP].name;
    if (strcmp(name, "-o") == 0)
        name = options[OPTION_OUTPUT].name;
    for (*option = 0; *option < OPTION_COUNT; (*option)++) {
        if (strcmp(options[*option].name, name) == 0)
            return true;
        nearest_offer(&nearest, options[*option].name);
    }
    return fail_at_word(error, "tine", name,
                        nearest.name ? "no such option" : "no such option; see tine --help",
                        nearest.name);
}

static void set_value(struct arguments *arguments, enum option option, const char *value)
{
    g_autofree char *earlier = arguments->values[option];
    arguments->values[option] =
        earlier && options[option].join ? options[option].join(earlier, value) : g_strdup(value);
}

/* Moves `word` to the last one that the option takes. */
static bool take_option(struct arguments *arguments, char *const **word, GError **error)
{
    g_autofree char *name = g_strndup(**word, strcspn(**word, "="));
    const char *attached = strchr(**word, '=');
    enum option option;
    if (!find_option(name, &option, error))
        return false;
    const char *value_name = options[option].value_name;
    if (!value_name && attached)
        return fail(error, TINE_ERROR_USAGE, "%s takes no value", name);
    const char *value = !value_name ? "" : attached ? attached + 1 : *++*word;
    if (!value)
        return fail(error, TINE_ERROR_USAGE, "%s needs a value: %s %s", name, name, value_name);
    set_value(arguments, option, value);
    return true;
}

bool arguments_parse(struct arguments *arguments, char *const *words, GError **error)
{
    *arguments = (struct arguments){.operands = g_ptr_array_new_null_terminated(1, NULL, true)};
    bool takes_options = true;
    for (char *const *word = words; *word; word++) {
        if (takes_options && strcmp(*word, "--") == 0)
            takes_options = false;
        else if (!takes_options || !is_option(*word))
            g_ptr_array_add(arguments->operands, *word);
        else if (!take_option(arguments, &word, error))
            return false;
    }
    return true;
}

bool arguments_stack_depth(const struct arguments *arguments, unsigned *depth, GError **error)
{
    const char *text = arguments->values[OPTION_STACK_DEPTH];
    guint64 number = USUAL_STACK_DEPTH;
    bool is_right = !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL);
    *depth = (unsigned)MIN(number, G_MAXUINT);
    return is_right || fail_at_word(error, options[OPTION_STACK_DEPTH].name, text,
                                    "not a number of frames; write 0 or more", NULL);
}

void arguments_clear(struct arguments *arguments)
{
    for (enum option option = 0; option < OPTION_COUNT; option++)
        g_free(arguments->values[option]);
    g_ptr_array_unref(arguments->operands);
}
