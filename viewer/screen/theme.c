#include "viewer/screen/theme.h"

#include "index/resources.h"

#include <string.h>

#define ROLE_AS_KEY(id, key) [ROLE_##id] = (key),
#define THEME_GROUP "roles"

static const char *const role_keys[ROLE_COUNT] = {ROLES(ROLE_AS_KEY)};

static const char *const colour_names[] = {"black",   "red",  "green", "yellow", "blue",
                                           "magenta", "cyan", "white", NULL};

static const struct {
    enum role role;
    const char *glyph;
} states[STATE_COUNT] = {
    [STATE_NONE] = {ROLE_BORDER, "·"},     [STATE_EVENT] = {ROLE_EVENT, "▪"},
    [STATE_NATIVE] = {ROLE_NATIVE, "▄"},   [STATE_RUNNING] = {ROLE_RUNNING, "█"},
    [STATE_WAITING] = {ROLE_WAITING, "░"}, [STATE_IO] = {ROLE_IO, "▓"},
    [STATE_BLOCKED] = {ROLE_BLOCKED, "▒"},
};

enum role state_role(enum state state)
{
    return states[state].role;
}

const char *state_glyph(enum state state)
{
    return states[state].glyph;
}

/* A name sets the colour for every terminal, and a number for those that have 256. */
static bool read_colour(const char *word, int *rich, int *basic)
{
    gint64 number;
    if (g_ascii_string_to_signed(word, 10, 0, G_MAXUINT8, &number, NULL)) {
        *rich = (int)number;
        return true;
    }
    for (int colour = 0; colour_names[colour]; colour++) {
        if (strcmp(word, colour_names[colour]) == 0) {
            *basic = colour;
            *rich = *rich == COLOUR_DEFAULT ? colour : *rich;
            return true;
        }
    }
    return false;
}

static bool read_word(struct look *look, const char *word, bool *is_background)
{
    if (strcmp(word, "on") == 0)
        *is_background = true;
    else if (strcmp(word, "bold") == 0)
        look->is_bold = true;
    else if (strcmp(word, "dim") == 0)
        look->is_dim = true;
    else if (strcmp(word, "underline") == 0)
        look->is_underlined = true;
    else if (strcmp(word, "reverse") == 0)
        look->is_reversed = true;
    else if (*word && *is_background)
        return read_colour(word, &look->background, &look->basic_background);
    else if (*word)
        return read_colour(word, &look->foreground, &look->basic_foreground);
    return true;
}

static bool apply(struct theme *theme, const char *path, const char *text, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) problem = NULL;
    if (!g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_NONE, &problem))
        return fail(error, TINE_ERROR_FAILED, "%s: %s", path, problem->message);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        g_autofree char *value = g_key_file_get_value(file, THEME_GROUP, role_keys[role], NULL);
        if (!value)
            continue;
        struct look *look = &theme->looks[role];
        *look = (struct look){.foreground = COLOUR_DEFAULT,
                              .background = COLOUR_DEFAULT,
                              .basic_foreground = COLOUR_DEFAULT,
                              .basic_background = COLOUR_DEFAULT};
        g_auto(GStrv) words = g_strsplit_set(value, " \t", -1);
        bool is_background = false;
        for (char **word = words; *word; word++)
            if (!read_word(look, *word, &is_background))
                return fail(error, TINE_ERROR_FAILED, "%s: %s: \"%s\" is not a colour or a style",
                            path, role_keys[role], *word);
    }
    return true;
}

static bool apply_built_in(struct theme *theme, const char *name, GError **error)
{
    g_autofree char *path = g_strconcat("themes/", name, ".ini", NULL);
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct resource *resource = resources; resource->path; resource++) {
        if (strcmp(resource->path, path) == 0)
            return apply(theme, path, resource->text, error);
        const char *file = resource->path + strlen("themes/");
        if (g_str_has_prefix(resource->path, "themes/"))
            g_string_append_printf(known, " %.*s", (int)strcspn(file, "."), file);
    }
    return fail(error, TINE_ERROR_USAGE, "there is no theme \"%s\"; built in:%s", name, known->str);
}

bool theme_load(struct theme *theme, const char *name, GError **error)
{
    name = name ? name : "default";
    g_autofree char *file_name = g_strconcat(name, ".ini", NULL);
    g_autofree char *path =
        g_build_filename(g_get_user_config_dir(), "tine", "themes", file_name, NULL);
    g_autofree char *text = NULL;
    if (!apply_built_in(theme, "default", error))
        return false;
    if (g_file_get_contents(path, &text, NULL, NULL))
        return apply(theme, path, text, error);
    return apply_built_in(theme, name, error);
}
