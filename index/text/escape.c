#include "index/text/escape.h"

#include "parser/java_text.h"

#include <string.h>

static bool acts_on_terminal(gunichar character)
{
    return g_unichar_iscntrl(character) || character == 0x200e || character == 0x200f ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Appends the character at `bytes`, which is not printable ASCII, and returns its length. */
static size_t append_unusual(GString *out, const char *bytes, size_t length)
{
    uint8_t first = (uint8_t)bytes[0];
    gunichar character = first < 0x80 ? first : g_utf8_get_char_validated(bytes, (gssize)length);
    uint16_t surrogate = java_text_surrogate((const uint8_t *)bytes, length);
    size_t size = (size_t)g_utf8_skip[first];
    if (first == '\n' || first == '\t' || first == '\r') {
        g_string_append(out, first == '\n' ? "\\n" : first == '\t' ? "\\t" : "\\r");
    } else if (surrogate) {
        g_string_append_printf(out, "\\u%04x", surrogate);
    } else if (first < 0x80 || !g_unichar_validate(character)) {
        g_string_append_printf(out, "\\x%02x", first);
        return 1;
    } else if (acts_on_terminal(character)) {
        g_string_append_printf(out, "\\u%04x", character);
    } else {
        g_string_append_len(out, bytes, (gssize)size);
    }
    return size;
}

void append_safe_text(GString *out, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        size_t end = done;
        while (end < length && bytes[end] >= ' ' && bytes[end] <= '~')
            end++;
        g_string_append_len(out, bytes + done, (gssize)(end - done));
        done = end < length ? end + append_unusual(out, bytes + end, length - end) : end;
    }
}

char *safe_text(const char *text)
{
    GString *out = g_string_new(NULL);
    append_safe_text(out, text, strlen(text));
    return g_string_free(out, false);
}
