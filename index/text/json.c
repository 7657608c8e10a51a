#include "index/text/json.h"

#include "index/model/value.h"
#include "index/text/append.h"
#include "parser/java_text.h"

#include <math.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    FIRST_PAIRED = 0x10000,
    /* Numbers with a decimal exponent in this range are written without it. */
    LEAST_PLAIN_EXPONENT = -3,
    GREATEST_PLAIN_EXPONENT = 6
};

static void append_unit(GString *out, gunichar unit)
{
    append_string(out, "\\u");
    for (int shift = 12; shift >= 0; shift -= 4)
        g_string_append_c(out, "0123456789abcdef"[unit >> shift & 0xf]);
}

/* Escapes the character at `bytes`, and returns its length. */
static size_t append_escape(GString *out, const char *bytes, size_t length)
{
    static const char named[] = "\"\\\b\f\n\r\t";
    uint8_t first = (uint8_t)bytes[0];
    const char *found = first ? strchr(named, first) : NULL;
    gunichar character = first < 0x80 ? first : g_utf8_get_char_validated(bytes, (gssize)length);
    uint16_t surrogate = java_text_surrogate((const uint8_t *)bytes, length);
    if (found) {
        append_bytes(out, (char[]){'\\', "\"\\bfnrt"[found - named]}, 2);
    } else if (surrogate) {
        append_unit(out, surrogate);
    } else if (!g_unichar_validate(character)) {
        append_unit(out, REPLACEMENT_CHARACTER);
        return 1;
    } else if (character >= FIRST_PAIRED) {
        append_unit(out, 0xd800 + ((character - FIRST_PAIRED) >> 10));
        append_unit(out, 0xdc00 + (character & 0x3ff));
    } else {
        append_unit(out, character);
    }
    return (size_t)g_utf8_skip[first];
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void json_append_text(GString *out, const char *bytes, size_t length)
{
    append_string(out, "\"");
    for (size_t done = 0; done < length;) {
        size_t end = done;
        while (end < length && is_plain(bytes[end]))
            end++;
        append_bytes(out, bytes + done, end - done);
        done = end < length ? end + append_escape(out, bytes + end, length - end) : end;
    }
    append_string(out, "\"");
}

/* A number above zero, as d.ddd times ten to the `exponent`. */
struct decimal {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    int count, exponent;
};

static struct decimal read_decimal(const char *text)
{
    struct decimal decimal = {.exponent = (int)strcspn(text, ".e") - 1};
    for (; *text && *text != 'e'; text++) {
        if (*text == '0' && decimal.count == 0)
            decimal.exponent--;
        else if (*text != '.')
            decimal.digits[decimal.count++] = *text;
    }
    if (*text)
        decimal.exponent += (int)g_ascii_strtoll(text + 1, NULL, 10);
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    return decimal;
}

/* With the point after `whole` digits, and at least one digit on each side of it. */
static void append_pointed(GString *out, const struct decimal *decimal, int whole)
{
    for (int place = MIN(whole - 1, 0); place < MAX(decimal->count, whole + 1); place++) {
        if (place == whole)
            g_string_append_c(out, '.');
        g_string_append_c(out, place >= 0 && place < decimal->count ? decimal->digits[place] : '0');
    }
}

void json_append_real(GString *out, double number, bool is_float)
{
    if (!isfinite(number)) {
        append_string(out, "null");
        return;
    }
    append_string(out, signbit(number) ? "-" : "");
    if (number == 0) {
        append_string(out, "0.0");
        return;
    }
    size_t start = out->len;
    append_shortest_real(out, fabs(number), is_float);
    struct decimal decimal = read_decimal(out->str + start);
    g_string_truncate(out, start);
    bool is_scientific =
        decimal.exponent < LEAST_PLAIN_EXPONENT || decimal.exponent > GREATEST_PLAIN_EXPONENT;
    append_pointed(out, &decimal, is_scientific ? 1 : decimal.exponent + 1);
    if (is_scientific) {
        append_string(out, "E");
        append_integer(out, decimal.exponent);
    }
}
