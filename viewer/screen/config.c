#include "viewer/screen/config.h"

#include "viewer/output/units.h"
#include "viewer/user/config_file.h"

#include <string.h>

struct reading {
    struct config *config;
    const struct config_file *file;
    const struct config_line *line;
    const char *theme; /* borrowed from the file */
};

static void read_switch(const struct reading *reading, bool *is_on)
{
    static const char *const yes[] = {"yes", "true", "on", "1", NULL};
    static const char *const no[] = {"no", "false", "off", "0", NULL};
    const struct config_line *line = reading->line;
    g_autofree char *word = g_ascii_strdown(line->value, -1);
    if (g_strv_contains(yes, word) || g_strv_contains(no, word))
        *is_on = g_strv_contains(yes, word);
    else
        config_file_reject(reading->file, line->number, "%s is yes or no, not \"%s\"", line->name,
                           line->value);
}

static void read_ascii(struct reading *reading)
{
    read_switch(reading, &reading->config->is_ascii);
}

static void read_mouse(struct reading *reading)
{
    read_switch(reading, &reading->config->has_mouse);
}

static void read_theme(struct reading *reading)
{
    g_autoptr(GError) error = NULL;
    if (theme_exists(reading->line->value, &error))
        reading->theme = reading->line->value;
    else
        config_file_reject(reading->file, reading->line->number, "%s", error->message);
}

static void read_zone(struct reading *reading)
{
    g_clear_pointer(&reading->config->zone, g_time_zone_unref);
    reading->config->zone = time_zone_named(reading->line->value);
    if (!reading->config->zone)
        config_file_reject(reading->file, reading->line->number, TIME_ZONE_ADVICE);
}

static const struct {
    const char *name;
    void (*read)(struct reading *reading);
} settings[] = {
    {"theme", read_theme}, {"ascii", read_ascii}, {"mouse", read_mouse}, {"timezone", read_zone}};

static void read_setting(struct reading *reading)
{
    struct nearest nearest = {.word = reading->line->name};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (strcmp(settings[i].name, nearest.word) == 0) {
            settings[i].read(reading);
            return;
        }
        nearest_offer(&nearest, settings[i].name);
    }
    config_file_reject_word(reading->file, reading->line->number, "setting", &nearest);
}

static bool find_action(const struct reading *reading, enum action *action)
{
    struct nearest nearest = {.word = reading->line->name};
    for (*action = 0; *action < ACTION_COUNT; (*action)++) {
        if (strcmp(actions[*action].name, nearest.word) == 0)
            return true;
        nearest_offer(&nearest, actions[*action].name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (strcmp(settings[i].name, nearest.word) == 0)
            return config_file_reject(reading->file, reading->line->number,
                                      "%s belongs above [keys]", nearest.word);
    return config_file_reject_word(reading->file, reading->line->number, "action", &nearest);
}

/* There must always be a way out, and a click means nothing without its place. */
static bool check_key(const struct reading *reading, const char *name)
{
    gunichar key = key_named(name);
    if (key == PRESS_NONE)
        return config_file_reject(reading->file, reading->line->number,
                                  "\"%s\" is no key; write them like x, Ctrl-X, F6 or PgUp", name);
    return (key != CONTROL('C') && key != PRESS_CLICK) ||
           config_file_reject(reading->file, reading->line->number, "%s cannot be bound", name);
}

static void read_binding(const struct reading *reading)
{
    enum action action;
    if (!find_action(reading, &action))
        return;
    if (action == ACTION_INTERRUPT || action == ACTION_POINT) {
        config_file_reject(reading->file, reading->line->number, "%s is always %s",
                           actions[action].name, actions[action].keys);
        return;
    }
    g_auto(GStrv) words = g_strsplit_set(reading->line->value, " \t", -1);
    g_autoptr(GString) keys = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (**word && !check_key(reading, *word))
            return;
        g_string_append_printf(keys, "%s%s", **word && keys->len > 0 ? " " : "", *word);
    }
    g_free(reading->config->keys[action]);
    reading->config->keys[action] = g_strdup(keys->str);
}

struct config *config_load(const char *theme, GError **error)
{
    if (theme && !theme_exists(theme, error))
        return NULL;
    struct config *config = g_new0(struct config, 1);
    config->mistakes = g_string_new(NULL);
    g_autofree char *path = config_path("config");
    g_autoptr(ConfigFile) file = g_file_test(path, G_FILE_TEST_EXISTS)
                                     ? config_file_read(path, "keys", config->mistakes)
                                     : NULL;
    struct reading reading = {.config = config, .file = file};
    for (unsigned place = 0; file && place < file->lines->len; place++) {
        reading.line = config_file_line(file, place);
        if (*reading.line->section)
            read_binding(&reading);
        else
            read_setting(&reading);
    }
    g_autoptr(GError) flaws = NULL;
    if (!theme_load(&config->theme, theme ? theme : reading.theme, &flaws))
        g_string_append_printf(config->mistakes, "%s\n", flaws->message);
    return config;
}

void config_free(struct config *config)
{
    for (enum action action = 0; action < ACTION_COUNT; action++)
        g_free(config->keys[action]);
    g_clear_pointer(&config->zone, g_time_zone_unref);
    g_string_free(config->mistakes, true);
    g_free(config);
}
