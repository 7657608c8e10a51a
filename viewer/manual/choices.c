/* What can be typed where. */
#include "index/profile/kinds.h"
#include "index/resources.h"
#include "viewer/manual/manual.h"
#include "viewer/screen/view.h"

static void add_word(GString *words, const char *word)
{
    g_string_append_printf(words, "%s%s", words->len > 0 ? " " : "", word);
}

/* Of the files that are compiled in, and not the user's own, which differ from user to user. */
static void add_resource_names(GString *words, const char *folder)
{
    for (const struct resource *resource = resources; resource->path; resource++) {
        if (!g_str_has_prefix(resource->path, folder))
            continue;
        const char *file = resource->path + strlen(folder);
        g_autofree char *name = g_strndup(file, strcspn(file, "."));
        add_word(words, name);
    }
}

/* `own_formats` is a phrase, so its words are tried one by one. */
static void add_formats(GString *words, const struct command *command)
{
    g_auto(GStrv) phrase = g_strsplit_set(
        command->own_formats ? command->own_formats : options[OPTION_FORMAT].help, ", ", -1);
    for (char **word = phrase; *word; word++)
        if (**word && strcmp(*word, "or") != 0)
            add_word(words, *word);
}

char *command_names(void)
{
    GString *words = g_string_new(NULL);
    for (const struct command *const *command = commands; *command; command++)
        add_word(words, (*command)->name);
    return g_string_free(words, false);
}

char *option_names(const char *command)
{
    GString *words = g_string_new(NULL);
    for (const struct option_info *option = options; option < options + OPTION_COUNT; option++)
        if (option_is_of(option, NULL) || option_is_of(option, command))
            add_word(words, option->name);
    return g_string_free(words, false);
}

char *option_choices(enum option option, const struct command *command)
{
    GString *words = g_string_new(NULL);
    if (option == OPTION_FORMAT)
        add_formats(words, command);
    else if (option == OPTION_THEME)
        add_resource_names(words, "themes/");
    for (const struct view_ops *const *view = views; option == OPTION_VIEW && *view; view++) {
        g_autofree char *name = g_ascii_strdown((*view)->name, -1);
        add_word(words, name);
    }
    for (enum sample_kind kind = 0; option == OPTION_KIND && kind < SAMPLE_KIND_COUNT; kind++)
        add_word(words, sample_kinds[kind].name);
    return g_string_free(words, false);
}

char *first_operand_choices(const struct command *command)
{
    GString *words = g_string_new(command->verbs);
    if (command == &report_command)
        add_resource_names(words, "index/reports/");
    return g_string_free(words, false);
}
