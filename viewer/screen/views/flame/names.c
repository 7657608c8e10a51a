#include "viewer/screen/views/flame/names.h"

#include "viewer/output/safe_text.h"

#include <string.h>

#define LAMBDA "$$Lambda"

enum {
    LEAST_CLASS_WIDTH = 4
};

static char *cut(const char *text, int width)
{
    if (text_width(text) <= width)
        return g_strdup(text);
    if (width < 2)
        return g_strdup("");
    return g_strdup_printf("%.*s…", (int)text_fitting(text, width - 1), text);
}

static char *cut_start(const char *text, int width)
{
    if (text_width(text) <= width || width < 2)
        return cut(text, width);
    return g_strconcat("…", text_tail(text, width - 1), NULL);
}

/* Drops a C++ symbol's template arguments and parameters. */
static void drop_brackets(char *symbol)
{
    char *out = symbol;
    int depth = 0;
    for (const char *at = symbol; *at; at++) {
        depth += *at == '<' || *at == '(';
        if (depth == 0)
            *out++ = *at;
        depth -= depth > 0 && (*at == '>' || *at == ')');
    }
    *out = '\0';
}

/* Without the package, and without the serial number and address of a lambda. */
static char *simple_class(char *class)
{
    char *lambda = strstr(class, LAMBDA);
    if (lambda)
        lambda[strlen(LAMBDA)] = '\0';
    char *dot = strrchr(class, '.');
    while (dot && g_ascii_isdigit(dot[1])) {
        *dot = '\0';
        dot = strrchr(class, '.');
    }
    return dot ? dot + 1 : class;
}

static char *join(const char *class, const char *separator, const char *method, int width)
{
    int room = width - text_width(method) - text_width(separator);
    const char *inner = strrchr(class, '$');
    if (text_width(class) > room && inner && g_ascii_isupper(inner[1]) && !strstr(class, LAMBDA))
        class = inner + 1;
    if (!*class || room < MIN(text_width(class), LEAST_CLASS_WIDTH))
        return cut(method, width);
    if (text_width(class) <= room)
        return g_strconcat(class, separator, method, NULL);
    return g_strdup_printf("%.*s…%s", (int)text_fitting(class, width - 1 - text_width(method)),
                           class, method);
}

static char *shorten_symbol(char *symbol, int width)
{
    if (strstr(symbol, "::"))
        drop_brackets(symbol);
    char *scope = g_strrstr(symbol, "::");
    if (!scope)
        return cut(symbol, width);
    *scope = '\0';
    return join(symbol, "::", scope + strlen("::"), width);
}

/* Profilers put a native function's library where a method has its class. */
static bool is_library(const char *class)
{
    return g_str_has_suffix(class, ".so") || strstr(class, ".so.") ||
           g_str_has_suffix(class, ".dylib");
}

char *frame_short_name(const struct named_frame *frame, int width)
{
    g_autofree char *raw_class = g_strndup(frame->name, frame->class_length);
    g_autofree char *class = safe_text(raw_class);
    g_autofree char *rest = safe_text(frame->name + frame->class_length + (*class != '\0'));
    if (frame->origin == FRAME_OF_OBJECT)
        return cut_start(text_width(rest) > width && !strchr(rest, '/') ? simple_class(rest) : rest,
                         width);
    if (frame->origin == FRAME_OF_THREAD)
        return cut(rest, width);
    if (!*class || is_library(class) || strstr(rest, "::"))
        return shorten_symbol(rest, width);
    return join(simple_class(class), ".", rest, width);
}
