#include "viewer/screen/terminal/keys.h"

#include <string.h>

#define CONTROL_PREFIX "Ctrl-"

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
    {"Click", PRESS_CLICK},
};

static gunichar control_key(const char *letter)
{
    return g_ascii_isalpha(letter[0]) && !letter[1] ? CONTROL((gunichar)letter[0]) : PRESS_NONE;
}

gunichar key_named(const char *name)
{
    if (g_utf8_strlen(name, -1) == 1)
        return g_utf8_get_char(name);
    if (*name == '^')
        return control_key(name + 1);
    if (g_ascii_strncasecmp(name, CONTROL_PREFIX, strlen(CONTROL_PREFIX)) == 0)
        return control_key(name + strlen(CONTROL_PREFIX));
    guint64 number;
    if (g_ascii_toupper(*name) == 'F' &&
        g_ascii_string_to_unsigned(name + 1, 10, 1, FUNCTION_KEYS, &number, NULL))
        return PRESS_F1 + (gunichar)number - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(names[i].name, name) == 0)
            return names[i].key;
    return PRESS_NONE;
}

bool key_is_text(gunichar key)
{
    return key < PRESS_UP && !g_unichar_iscntrl(key);
}
