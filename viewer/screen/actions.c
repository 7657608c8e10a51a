#include "viewer/screen/actions.h"

#include <string.h>

#define ACTION_AS_ROW(id, name, keys, section, help) [ACTION_##id] = {name, keys, section, help},

const struct action_info actions[ACTION_COUNT] = {ACTIONS(ACTION_AS_ROW)};

static char *bound_keys[ACTION_COUNT]; /* NULL where they are the table's */

static bool is_listed(const char *keys, gunichar key)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++)
        if (key_named(*name) == key)
            return true;
    return false;
}

static char *keys_left(const char *keys, char *const chosen[ACTION_COUNT])
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    GString *left = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        bool is_taken = false;
        for (enum action action = 0; action < ACTION_COUNT; action++)
            is_taken |= chosen[action] && is_listed(chosen[action], key_named(*name));
        if (!is_taken)
            g_string_append_printf(left, "%s%s", left->len > 0 ? " " : "", *name);
    }
    return g_string_free(left, false);
}

void actions_bind(char *const chosen[ACTION_COUNT])
{
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        g_clear_pointer(&bound_keys[action], g_free);
        if (chosen)
            bound_keys[action] =
                chosen[action] ? g_strdup(chosen[action]) : keys_left(actions[action].keys, chosen);
    }
}

const char *action_keys(enum action action)
{
    return bound_keys[action] ? bound_keys[action] : actions[action].keys;
}

bool action_has_key(enum action action, gunichar key)
{
    return is_listed(action_keys(action), key);
}

bool action_has_usual_key(enum action action, gunichar key)
{
    return is_listed(actions[action].keys, key);
}

char *action_key_name(enum action action)
{
    return g_strndup(action_keys(action), strcspn(action_keys(action), " "));
}

/* Actions that share a hint are neighbours in the table. */
static enum action nearest_with_key(enum action action, gunichar key)
{
    enum action nearest = action;
    int least = ACTION_COUNT;
    for (enum action other = 0; other < ACTION_COUNT; other++) {
        if (action_has_usual_key(other, key) && ABS((int)other - (int)action) < least) {
            least = ABS((int)other - (int)action);
            nearest = other;
        }
    }
    return nearest;
}

char **action_hint_keys(enum action action, const char *usual)
{
    char **names = g_strsplit_set(usual, HINT_SEPARATORS, -1);
    bool is_of_action = false; /* otherwise they are an editor's own, which cannot be bound */
    for (char **name = names; *name; name++)
        is_of_action |= action_has_usual_key(action, key_named(*name));
    for (char **name = names; is_of_action && *name; name++) {
        enum action owner = nearest_with_key(action, key_named(*name));
        if (action_has_key(owner, key_named(*name)))
            continue;
        g_free(*name);
        *name = action_key_name(owner);
    }
    return names;
}

const char *with_keys(const char *text)
{
    g_autoptr(GString) result = g_string_new(text);
    for (enum action action = 0; action < ACTION_COUNT && strchr(result->str, '{'); action++) {
        g_autofree char *placeholder = g_strconcat("{", actions[action].name, "}", NULL);
        g_autofree char *key = *action_keys(action) ? action_key_name(action)
                                                    : g_strconcat(":", actions[action].name, NULL);
        g_string_replace(result, placeholder, key, 0);
    }
    return g_intern_string(result->str);
}
