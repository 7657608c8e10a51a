#include "parser/java_text.h"

#include <stdbool.h>

enum {
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    SURROGATE_MASK = 0xfc00,
    REPLACEMENT_CHARACTER = 0xfffd
};

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

uint16_t java_text_surrogate(const uint8_t *bytes, size_t length)
{
    if (length < 3 || bytes[0] != 0xed || (bytes[1] & 0xe0) != 0xa0 || !is_continuation(bytes[2]))
        return 0;
    return (uint16_t)(0xd000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
}

void java_text_append_unit(GString *out, size_t start, uint16_t unit)
{
    gunichar character = unit;
    if (unit < 0x80) {
        g_string_append_c(out, (char)unit);
        return;
    }
    if ((unit & SURROGATE_MASK) == LOW_SURROGATES && out->len - start >= 3) {
        unsigned high = java_text_surrogate((const uint8_t *)out->str + out->len - 3, 3);
        if ((high & SURROGATE_MASK) == HIGH_SURROGATES) {
            g_string_truncate(out, out->len - 3);
            character = 0x10000 + ((high - HIGH_SURROGATES) << 10) + (character - LOW_SURROGATES);
        }
    }
    g_string_append_unichar(out, character);
}

/* Appends what standard UTF-8 does not allow, and returns the number of bytes that it took. */
static size_t append_irregular(GString *out, size_t start, const uint8_t *bytes, size_t length)
{
    uint16_t surrogate = java_text_surrogate(bytes, length);
    if (surrogate) {
        java_text_append_unit(out, start, surrogate);
        return 3;
    }
    if (bytes[0] == 0 || (length >= 2 && bytes[0] == 0xc0 && bytes[1] == 0x80)) {
        g_string_append_c(out, '\0');
        return bytes[0] ? 2 : 1;
    }
    g_string_append_unichar(out, REPLACEMENT_CHARACTER);
    size_t taken = 1;
    size_t cut_length = (size_t)g_utf8_skip[bytes[0]] - 1;
    while (taken < MIN(length, cut_length) && is_continuation(bytes[taken]))
        taken++;
    return taken;
}

void java_text_append_utf8(GString *out, const uint8_t *bytes, size_t length)
{
    size_t start = out->len;
    const char *at = (const char *)bytes;
    const char *end = at + length;
    while (at < end) {
        const char *stop;
        g_utf8_validate_len(at, (size_t)(end - at), &stop);
        g_string_append_len(out, at, stop - at);
        at = stop;
        if (at < end)
            at += append_irregular(out, start, (const uint8_t *)at, (size_t)(end - at));
    }
}
