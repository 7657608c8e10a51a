#include "parser/jfr/wire.h"

#include "parser/java_text.h"

static void append_bytes(struct jfr_cursor *cursor, uint64_t tag, GString *out)
{
    uint32_t length = jfr_count(cursor);
    const uint8_t *bytes = cursor_take(&cursor->bytes, length);
    if (bytes && tag == JFR_STRING_UTF8)
        java_text_append_utf8(out, bytes, length);
    for (uint32_t i = 0; bytes && tag == JFR_STRING_LATIN1 && i < length; i++)
        g_string_append_unichar(out, bytes[i]);
}

void jfr_append_string(struct jfr_cursor *cursor, uint64_t tag, GString *out)
{
    size_t start = out->len;
    if (tag == JFR_STRING_UTF8 || tag == JFR_STRING_LATIN1)
        append_bytes(cursor, tag, out);
    else if (tag == JFR_STRING_UTF16)
        for (uint32_t left = jfr_count(cursor); left > 0 && !jfr_failed(cursor); left--)
            java_text_append_unit(out, start, (uint16_t)jfr_number(cursor, JFR_SHORT_BYTES));
    else if (tag != JFR_STRING_NULL && tag != JFR_STRING_EMPTY)
        cursor_fail(&cursor->bytes);
}
