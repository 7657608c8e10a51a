#include "viewer/screen/theme.h"

#include "index/resources.h"
#include "viewer/user/config_file.h"

#include <string.h>

#define ROLE_AS_KEY(id, key) [ROLE_##id] = (key),
#define SECTION "roles"
#define FOLDER "themes/"
#define SUFFIX ".ini"
#define DEFAULT_THEME "default"

static const char *const role_keys[ROLE_COUNT] = {ROLES(ROLE_AS_KEY)};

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

struct colour_pair theme_colours(const struct theme *theme, enum role role, enum depth depth)
{
    const struct look *text = &theme->looks[ROLE_TEXT];
    int foreground = colour_number(theme->looks[role].foreground, depth);
    int background = colour_number(theme->looks[role].background, depth);
    return (struct colour_pair){
        foreground != COLOUR_DEFAULT ? foreground : colour_number(text->foreground, depth),
        background != COLOUR_DEFAULT ? background : colour_number(text->background, depth)};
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
    else if (*word)
        return colour_read(*is_background ? &look->background : &look->foreground, word);
    return true;
}

static void read_look(struct look *target, const struct config_file *file,
                      const struct config_line *line)
{
    struct look look = {.foreground = NO_COLOUR, .background = NO_COLOUR};
    g_autofree char *value = g_ascii_strdown(line->value, -1);
    g_auto(GStrv) words = g_strsplit_set(value, " \t", -1);
    bool is_background = false;
    for (char **word = words; *word; word++) {
        if (!read_word(&look, *word, &is_background)) {
            config_file_reject(file, line->number,
                               "\"%s\" is no style or colour; write bold, red, 196 or #ff0000",
                               *word);
            return;
        }
    }
    *target = look;
}

static void read_role(struct theme *theme, const struct config_file *file,
                      const struct config_line *line)
{
    struct nearest nearest = {.word = line->name};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (strcmp(role_keys[role], line->name) == 0) {
            read_look(&theme->looks[role], file, line);
            return;
        }
        nearest_offer(&nearest, role_keys[role]);
    }
    config_file_reject_word(file, line->number, "role", &nearest);
}

/* All but the base, which has to come first. */
static void apply(struct theme *theme, const struct config_file *file)
{
    *theme->about = '\0';
    for (unsigned place = 0; place < file->lines->len; place++) {
        const struct config_line *line = config_file_line(file, place);
        if (strcmp(line->name, "about") == 0)
            g_strlcpy(theme->about, line->value, sizeof theme->about);
        else if (strcmp(line->name, "base") != 0)
            read_role(theme, file, line);
    }
}

static const struct resource *find_built_in(const char *name)
{
    g_autofree char *path = g_strconcat(FOLDER, name, SUFFIX, NULL);
    for (const struct resource *resource = resources; resource->path; resource++)
        if (g_ascii_strcasecmp(resource->path, path) == 0)
            return resource;
    return NULL;
}

/* Each of them has every role. */
static bool apply_built_in(struct theme *theme, const char *name, GString *mistakes)
{
    const struct resource *resource = find_built_in(name);
    if (!resource)
        return false;
    g_autoptr(ConfigFile) file =
        config_file_parse(resource->path, resource->text, SECTION, mistakes);
    apply(theme, file);
    return true;
}

/* NULL if there is no such file. */
static char *find_users(const char *name)
{
    g_autofree char *in_folder = g_strconcat(FOLDER, name, SUFFIX, NULL);
    bool is_path = strchr(name, '/') || g_str_has_suffix(name, SUFFIX);
    g_autofree char *path = is_path ? g_strdup(name) : config_path(in_folder);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void apply_users(struct theme *theme, const char *path, GString *mistakes)
{
    g_autoptr(ConfigFile) file = config_file_read(path, SECTION, mistakes);
    const struct config_line *base = NULL;
    for (unsigned place = 0; place < file->lines->len; place++)
        if (strcmp(config_file_line(file, place)->name, "base") == 0)
            base = config_file_line(file, place);
    if (base && !apply_built_in(theme, base->value, mistakes))
        config_file_reject(file, base->number, "the base \"%s\" is no theme that is built in",
                           base->value);
    apply(theme, file);
}

static void add_name(GPtrArray *names, const char *file_name)
{
    if (!g_str_has_suffix(file_name, SUFFIX) || *file_name == '.')
        return;
    g_autofree char *name = g_strndup(file_name, strlen(file_name) - strlen(SUFFIX));
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&name));
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

char **theme_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const struct resource *resource = resources; resource->path; resource++)
        if (g_str_has_prefix(resource->path, FOLDER))
            add_name(names, resource->path + strlen(FOLDER));
    unsigned built_in = names->len;
    g_autofree char *path = config_path(FOLDER);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file_name; folder && (file_name = g_dir_read_name(folder));)
        add_name(names, file_name);
    qsort(names->pdata + built_in, names->len - built_in, sizeof(char *), compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

bool theme_exists(const char *name, GError **error)
{
    g_autofree char *path = find_users(name);
    if (path || find_built_in(name))
        return true;
    g_auto(GStrv) names = theme_names();
    g_autofree char *known = g_strjoinv(", ", names);
    return fail(error, TINE_ERROR_USAGE, "there is no theme \"%s\"; there are %s", name, known);
}

bool theme_load(struct theme *theme, const char *name, GError **error)
{
    name = name ? name : DEFAULT_THEME;
    g_autoptr(GString) mistakes = g_string_new(NULL);
    g_autofree char *path = find_users(name);
    *theme = (struct theme){0};
    g_strlcpy(theme->name, name, sizeof theme->name);
    apply_built_in(theme, find_built_in(name) ? name : DEFAULT_THEME, mistakes);
    if (path)
        apply_users(theme, path, mistakes);
    if (mistakes->len > 0)
        return fail(error, TINE_ERROR_FAILED, "%s", g_strchomp(mistakes->str));
    return theme_exists(name, error);
}
