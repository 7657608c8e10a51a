#include "parser/jfr/wire.h"

#include "parser/java_text.h"

static void append_bytes(struct jfr_cursor *cursor, uint64_t tag, GString *out)
{
    uint32_t length = jfr_count(cursor);
    size_t ascii = cursor_count_ascii(&cursor->bytes, length);
    g_string_append_len(out, (const char *)cursor->bytes.at, (gssize)ascii);
    cursor->bytes.at += ascii;
    length -= (uint32_t)ascii;
    const uint8_t *bytes = cursor_take(&cursor->bytes, length);
    if (bytes && tag == JFR_STRING_UTF8)
        java_text_append_utf8(out, bytes, length);
    for (uint32_t i = 0; bytes && tag == JFR_STRING_LATIN1 && i < length; i++)
        g_string_append_unichar(out, bytes[i]);
}

/* As varints, ASCII characters are their own bytes, so runs of them are copied whole. */
static void append_units(struct jfr_cursor *cursor, GString *out)
{
    size_t start = out->len;
    for (size_t left = jfr_count(cursor); left > 0 && !jfr_failed(cursor);) {
        size_t run = cursor->fixed_width ? 0 : cursor_count_ascii(&cursor->bytes, left);
        if (run > 0)
            g_string_append_len(out, (const char *)cursor_take(&cursor->bytes, run), (gssize)run);
        else
            java_text_append_unit(out, start, (uint16_t)jfr_number(cursor, JFR_SHORT_BYTES));
        left -= MAX(run, 1);
    }
}

void jfr_append_string(struct jfr_cursor *cursor, uint64_t tag, GString *out)
{
    if (tag == JFR_STRING_UTF8 || tag == JFR_STRING_LATIN1)
        append_bytes(cursor, tag, out);
    else if (tag == JFR_STRING_UTF16)
        append_units(cursor, out);
    else if (tag != JFR_STRING_NULL && tag != JFR_STRING_EMPTY)
        cursor_fail(&cursor->bytes);
}
