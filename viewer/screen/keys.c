#include "viewer/screen/keys.h"

#include <string.h>

static const struct {
    const char *name;
    gunichar key;
} names[] = {
    {"Tab", PRESS_TAB},
    {"Enter", PRESS_ENTER},
    {"Esc", PRESS_ESCAPE},
    {"Backspace", PRESS_BACKSPACE},
    {"Space", ' '},
    {"Up", PRESS_UP},
    {"Down", PRESS_DOWN},
    {"Left", PRESS_LEFT},
    {"Right", PRESS_RIGHT},
    {"PgUp", PRESS_PAGE_UP},
    {"PgDn", PRESS_PAGE_DOWN},
    {"Home", PRESS_HOME},
    {"End", PRESS_END},
    {"Delete", PRESS_DELETE},
    {"Shift-Tab", PRESS_BACK_TAB},
    {"F1", PRESS_F1},
    {"F5", PRESS_F5},
};

gunichar key_named(const char *name)
{
    if (g_utf8_strlen(name, -1) == 1)
        return g_utf8_get_char(name);
    if (g_str_has_prefix(name, "Ctrl-") && strlen(name) == strlen("Ctrl-C"))
        return CONTROL((gunichar)name[strlen("Ctrl-")]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(names[i].name, name) == 0)
            return names[i].key;
    return PRESS_NONE;
}

bool key_is_text(gunichar key)
{
    return key < PRESS_UP && !g_unichar_iscntrl(key);
}
