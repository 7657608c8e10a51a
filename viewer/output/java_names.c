#include "viewer/output/java_names.h"

#include "viewer/output/safe_text.h"

#include <string.h>

#define LAMBDA "$$Lambda"

enum {
    LEAST_CLASS_WIDTH = 4
};

char *cut_end(const char *text, int width)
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
        return cut_end(text, width);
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
        return cut_end(method, width);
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
        return cut_end(symbol, width);
    *scope = '\0';
    return join(symbol, "::", scope + strlen("::"), width);
}

/* Profilers put a native function's library where a method has its class. */
static bool is_library(const char *class)
{
    return g_str_has_suffix(class, ".so") || strstr(class, ".so.") ||
           g_str_has_suffix(class, ".dylib");
}

char *short_member_name(const char *class, const char *member, int width)
{
    g_autofree char *own_class = g_strdup(class);
    g_autofree char *own_member = g_strdup(member);
    if (!*class || is_library(class) || strstr(member, "::"))
        return shorten_symbol(own_member, width);
    return join(simple_class(own_class), ".", member, width);
}

char *short_class_name(const char *class, int width)
{
    if (text_width(class) <= width || (strchr(class, '/') && !strstr(class, LAMBDA)))
        return cut_start(class, width);
    g_autofree char *copy = g_strdup(class);
    const char *simple = simple_class(copy);
    const char *inner = strrchr(simple, '$');
    if (text_width(simple) > width && inner && g_ascii_isupper(inner[1]) && !strstr(simple, LAMBDA))
        simple = inner + 1;
    return cut_start(simple, width);
}

/* What may lead a line of a stack; a class; and its member, with parameters and a place. */
static const GRegex *name_pattern(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("^(?<lead> *(?:at |\\* )?(?:static )?)"
                                                "(?<class>(?:[a-z_]\\w*+\\.)*+[A-Z$][\\w$]*+(?:[./"
                                                "+](?:0x[[:xdigit:]]++|\\d++))*+(?:\\[\\])*+)"
                                                "(?:\\.(?<member>[\\w$<>]++)(?:\\((?:[^():]*+(?<"
                                                "line>:\\d++)?)\\))?(?<place>[:@]\\d++)?)?$",
                                                0, 0, NULL));
    return pattern;
}

static char *part_of(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

char *short_java_name(const char *text, int width)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!strpbrk(text, ".$") || !g_regex_match(name_pattern(), text, 0, &match))
        return NULL;
    g_autofree char *lead = part_of(match, "lead");
    g_autofree char *class = part_of(match, "class");
    g_autofree char *member = part_of(match, "member");
    g_autofree char *line = part_of(match, "line");
    g_autofree char *place = part_of(match, "place");
    g_autofree char *placed = g_strconcat(member, line, place, NULL);
    int room = width - text_width(lead);
    if (room < LEAST_CLASS_WIDTH)
        return NULL;
    g_autofree char *name =
        *member ? short_member_name(class, placed, room) : short_class_name(class, room);
    return g_strconcat(lead, name, NULL);
}
