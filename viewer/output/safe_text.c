#include "viewer/output/safe_text.h"

#include <string.h>

int character_width(gunichar character)
{
    if (character < 0x300)
        return 1;
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(g_utf8_get_char(text));
    return width;
}

size_t text_fitting(const char *text, int width)
{
    const char *at = text;
    while (*at && (width -= character_width(g_utf8_get_char(at))) >= 0)
        at = g_utf8_next_char(at);
    return (size_t)(at - text);
}

const char *text_tail(const char *text, int width)
{
    for (int excess = text_width(text) - width; *text && excess > 0; text = g_utf8_next_char(text))
        excess -= character_width(g_utf8_get_char(text));
    return text;
}

size_t text_line_length(const char *text, int width)
{
    size_t length = text_fitting(text, width);
    const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
    return space && space > text ? (size_t)(space - text) : length + strcspn(text + length, " ");
}
