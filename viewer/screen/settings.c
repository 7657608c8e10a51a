#include "viewer/screen/settings.h"

#include "index/mistake.h"
#include "parser/error.h"
#include "viewer/user/bookmarks.h"

#include <stdint.h>

static bool fail_among(const char *key, const char *word, const char *what, GPtrArray *known,
                       GError **error)
{
    struct nearest nearest = {.word = word};
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < known->len; i++) {
        nearest_offer(&nearest, known->pdata[i]);
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", (const char *)known->pdata[i]);
    }
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, 0, 0, "\"%s\" is none of %s (%s)", word, what, names->str);
    mistake_suggest(&mistake, &nearest);
    return fail(error, TINE_ERROR_USAGE, "--set %s: %s", key, mistake.message);
}

static char *letters_of(const char *text)
{
    GString *letters = g_string_new(NULL);
    for (; *text; text++)
        if (g_ascii_isalnum(*text))
            g_string_append_c(letters, g_ascii_tolower(*text));
    return g_string_free(letters, false);
}

static bool check_choice(const struct setting *setting, const char *value, GKeyFile *state,
                         GError **error)
{
    g_autofree char *wanted = letters_of(value);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const char *name; (name = setting->choice(known->len));) {
        g_autofree char *letters = letters_of(name);
        if (strcmp(letters, wanted) == 0) {
            g_key_file_set_string(state, VIEW_STATE, setting->key, name);
            return true;
        }
        g_ptr_array_add(known, (char *)name);
    }
    return fail_among(setting->key, value, "its values", known, error);
}

static bool check_value(const struct setting *setting, GKeyFile *state, GError **error)
{
    g_autofree char *value = g_key_file_get_value(state, VIEW_STATE, setting->key, NULL);
    g_autoptr(GError) problem = NULL;
    if (setting->kind == SETTING_CHOICE)
        return check_choice(setting, value, state, error);
    if (setting->kind == SETTING_NUMBER)
        g_ascii_string_to_signed(value, 10, INT64_MIN, INT64_MAX, NULL, &problem);
    if (setting->kind == SETTING_FLAG)
        g_key_file_get_boolean(state, VIEW_STATE, setting->key, &problem);
    return !problem ||
           fail(error, TINE_ERROR_USAGE, "--set %s: expected %s, not \"%s\"", setting->key,
                setting->kind == SETTING_FLAG ? "true or false" : "a whole number", value);
}

static bool check_key(const struct setting *const *lists, const char *key, GKeyFile *state,
                      GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (; *lists; lists++) {
        for (const struct setting *setting = *lists; setting->key; setting++) {
            if (strcmp(setting->key, key) == 0)
                return check_value(setting, state, error);
            g_ptr_array_add(known, (char *)setting->key);
        }
    }
    return fail_among(key, key, "this view's settings", known, error);
}

bool settings_check(const struct setting *const *lists, GKeyFile *state, GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(state, VIEW_STATE, NULL, NULL);
    for (char **key = keys; key && *key; key++)
        if (!check_key(lists, *key, state, error))
            return false;
    return true;
}
