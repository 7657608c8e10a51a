/* Appending to a GString where it is done for every value, and a call or printf costs too much. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Lengthens the string by `length` bytes, and returns them for the caller to fill in. */
static inline char *append_room(GString *out, size_t length)
{
    if (G_LIKELY(out->allocated_len - out->len > length)) {
        out->len += length;
        out->str[out->len] = '\0';
    } else {
        g_string_set_size(out, out->len + length);
    }
    return out->str + out->len - length;
}

static inline void append_bytes(GString *out, const char *bytes, size_t length)
{
    memcpy(append_room(out, length), bytes, length);
}

static inline void append_string(GString *out, const char *text)
{
    append_bytes(out, text, strlen(text));
}

static inline void append_spaces(GString *out, size_t count)
{
    memset(append_room(out, count), ' ', count);
}

/* In decimal, with zeros in front to make at least `fewest_digits`, which is at most 20. */
static inline void append_digits(GString *out, uint64_t number, size_t fewest_digits)
{
    char digits[20];
    size_t count = 0;
    for (; number > 0 || count < fewest_digits; number /= 10)
        digits[sizeof digits - ++count] = (char)('0' + number % 10);
    append_bytes(out, digits + sizeof digits - count, count);
}

static inline void append_integer(GString *out, int64_t number)
{
    if (number < 0)
        append_string(out, "-");
    append_digits(out, number < 0 ? -(uint64_t)number : (uint64_t)number, 1);
}
