#include "parser/text/plain.h"

#include "parser/cursor.h"
#include "parser/java_text.h"

/* iconv would need modules that the static build does not have. */
static char *convert_utf16(char *taken, size_t *length, enum encoding encoding)
{
    g_autofree uint8_t *bytes = (uint8_t *)taken;
    size_t high = encoding == ENCODING_UTF16LE;
    GString *text = g_string_sized_new(*length);
    for (size_t i = 0; i + 2 <= *length; i += 2)
        java_text_append_unit(text, 0, (uint16_t)(bytes[i + high] << 8 | bytes[i + 1 - high]));
    *length = text->len;
    return g_string_free(g_string_append_len(text, (char[CURSOR_SLACK]){0}, CURSOR_SLACK), false);
}

/* Text pasted from the web has no-break spaces. Returns the new length. */
static size_t make_spaces_plain(char *text, size_t length)
{
    char *end = text + length;
    char *to = memchr(text, '\xc2', length);
    if (!to)
        return length;
    for (const char *from = to; from < end; from++, to++) {
        bool is_space = from[0] == '\xc2' && from[1] == '\xa0';
        *to = *from;
        if (is_space) {
            *to = ' ';
            from++;
        }
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* Compose and kubectl's add-ons colour their prefixes. Returns the new length. */
static size_t remove_colours(char *text, size_t length)
{
    char *end = text + length;
    char *to = memchr(text, '\033', length);
    if (!to)
        return length;
    for (const char *from = to; from < end;) {
        const char *last =
            from[0] == '\033' && from[1] == '[' ? from + 2 + strspn(from + 2, "0123456789;") : NULL;
        if (last && *last == 'm')
            from = last + 1;
        else
            *to++ = *from++;
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* A text without one line feed ends its lines with carriage returns, if at all. */
static void make_line_ends_plain(char *text, size_t length)
{
    if (memchr(text, '\n', length))
        return;
    for (char *at = text; (at = memchr(at, '\r', length - (size_t)(at - text)));)
        *at = '\n';
}

char *plain_text(char *bytes, size_t *length, enum encoding encoding)
{
    char *text = encoding == ENCODING_UTF8 ? bytes : convert_utf16(bytes, length, encoding);
    *length = make_spaces_plain(text, remove_colours(text, *length));
    make_line_ends_plain(text, *length);
    return text;
}
