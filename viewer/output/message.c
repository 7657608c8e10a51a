#include "viewer/output/message.h"

#include "index/text/append.h"
#include "viewer/output/safe_text.h"

#include <stdio.h>

/* Messages of this domain are safe already, and have several lines. */
#define MISTAKE_ERROR g_quark_from_static_string("tine-mistake")

enum {
    /* How much of a long line is shown, in columns. */
    WIDTH_BEFORE = 46,
    WIDTH_SHOWN = 70
};

void tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = safe_text(message);
    (void)fprintf(stderr, "tine: %s\n", safe);
}

void tell_error(const GError *error)
{
    if (error->domain == MISTAKE_ERROR)
        (void)fprintf(stderr, "tine: %s\n", error->message);
    else
        tell("%s", error->message);
}

bool error_is_usage(const GError *error)
{
    return error->domain == MISTAKE_ERROR || g_error_matches(error, TINE_ERROR, TINE_ERROR_USAGE);
}

static char *safe_part(const char *start, const char *end)
{
    g_autofree char *part = g_strndup(start, (size_t)(end - start));
    return safe_text(g_strdelimit(part, "\t\r", ' '));
}

static void append_excerpt(GString *out, const char *text, const struct mistake *mistake)
{
    const char *place = text + MIN(mistake->offset, strlen(text));
    const char *newline = memrchr(text, '\n', (size_t)(place - text));
    const char *line_end = place + strcspn(place, "\n");
    g_autofree char *before = safe_part(newline ? newline + 1 : text, place);
    g_autofree char *wrong = safe_part(place, MIN(place + mistake->length, line_end));
    g_autofree char *after = safe_part(place, line_end);
    const char *shown = text_tail(before, MAX(WIDTH_BEFORE, WIDTH_SHOWN - text_width(after)));
    const char *lead = shown == before ? "  " : "  ...";
    int room = WIDTH_SHOWN - text_width(shown);
    size_t fitting = text_fitting(after, room);
    g_string_append_printf(out, "\n%s%s%.*s%s\n", lead, shown, (int)fitting, after,
                           after[fitting] ? "..." : "");
    append_spaces(out, strlen(lead) + (size_t)text_width(shown));
    for (int left = MAX(MIN(text_width(wrong), room), 1); left > 0; left--)
        g_string_append_c(out, '^');
}

static unsigned line_number(const char *text, size_t offset)
{
    unsigned number = 1;
    for (size_t i = 0; i < offset && text[i]; i++)
        number += text[i] == '\n';
    return number;
}

bool fail_with_mistake(GError **error, const char *subject, const char *text,
                       const struct mistake *mistake)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (subject) {
        append_safe_text(out, subject, strlen(subject));
        g_string_append(out, ": ");
    }
    if (subject && strchr(text, '\n'))
        g_string_append_printf(out, "line %u: ", line_number(text, mistake->offset));
    append_safe_text(out, mistake->message, strlen(mistake->message));
    append_excerpt(out, text, mistake);
    g_set_error_literal(error, MISTAKE_ERROR, TINE_ERROR_USAGE, out->str);
    return false;
}
