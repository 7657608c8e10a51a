#include "viewer/screen/terminal/glyphs.h"

#include <stdbool.h>
#include <wchar.h>

static const struct {
    const wchar_t *glyphs;
    const char *stand_ins;
} likenesses[] = {
    {L"█▓▒░▪·•", "#%X-o.*"},       {L"▁▂▃▄▅▆▇", "__,=+*H"}, {L"─│┌┐└┘├┤┬┴┼▏▌▐", "-|+++++++++|||"},
    {L"▸▾▲▼◂◆←→↑↓", ">v^v<*<>^v"}, {L"…≥≤×µ", "~><xu"},
};

char ascii_stand_in(gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(likenesses); i++) {
        const wchar_t *found = wcschr(likenesses[i].glyphs, (wchar_t)character);
        if (found)
            return likenesses[i].stand_ins[found - likenesses[i].glyphs];
    }
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    g_unichar_fully_decompose(character, false, parts, G_N_ELEMENTS(parts));
    return (char)(parts[0] < 0x80 && g_unichar_isalpha(parts[0]) ? parts[0] : '?');
}
