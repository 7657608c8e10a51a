#include "viewer/screen/actions.h"

#include <string.h>

#define ACTION_AS_ROW(id, name, keys, section, help) [ACTION_##id] = {name, keys, section, help},

const struct action_info actions[ACTION_COUNT] = {ACTIONS(ACTION_AS_ROW)};

bool action_has_key(enum action action, gunichar key)
{
    g_auto(GStrv) names = g_strsplit(actions[action].keys, " ", -1);
    for (char **name = names; *name; name++)
        if (key_named(*name) == key)
            return true;
    return false;
}

char *action_key_name(enum action action)
{
    return g_strndup(actions[action].keys, strcspn(actions[action].keys, " "));
}
