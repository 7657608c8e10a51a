#include "viewer/output/delimited.h"

#include "index/text/append.h"
#include "viewer/output/safe_text.h"

static bool is_among(char byte, const char *set)
{
    for (; *set; set++)
        if (*set == byte)
            return true;
    return false;
}

/* How many bytes from `start` on are in `set`, or with `is_inside` false are not in it. */
static size_t span(struct text text, size_t start, const char *set, bool is_inside)
{
    size_t end = start;
    while (end < text.length && is_among(text.bytes[end], set) == is_inside)
        end++;
    return end - start;
}

static bool is_negative_number(struct text text)
{
    return text.length > 1 && text.bytes[0] == '-' &&
           span(text, 1, "0123456789.", true) == text.length - 1;
}

/* Spreadsheets look past blanks and quotes for the sign that starts a formula. */
static bool would_run(struct text text)
{
    size_t first = span(text, 0, " \t\r\n\"", true);
    return span(text, 0, "\t\r", true) > 0 ||
           (span(text, first, "=+-@", true) > 0 && !is_negative_number(text));
}

/* Appends safe text, except that the bytes in `kept` stay, and `doubled` among them is doubled. */
static void append_cell(GString *out, struct text text, const char *kept, char doubled)
{
    if (would_run(text))
        append_string(out, "'");
    for (size_t done = 0; done < text.length; done++) {
        size_t length = span(text, done, kept, false);
        append_safe_text(out, text.bytes + done, length);
        done += length;
        if (done < text.length)
            append_bytes(out, (char[]){text.bytes[done], doubled},
                         1 + (text.bytes[done] == doubled));
    }
}

void csv_append_text(GString *out, struct text text, bool is_for_terminal)
{
    /* Some spreadsheets split at semicolons and tabs. Quotes also tell empty text from NULL. */
    if (text.length == 0 || span(text, 0, ",\";\t\r\n", false) < text.length) {
        append_string(out, "\"");
        append_cell(out, text, is_for_terminal ? "\"\t\n" : "\"\t\n\r", '"');
        append_string(out, "\"");
    } else {
        append_cell(out, text, "", '"');
    }
}

void tsv_append_text(GString *out, struct text text)
{
    append_cell(out, text, "\\", '\\');
}
