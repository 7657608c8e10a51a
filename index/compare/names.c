#include "index/compare/names.h"

#include <glib.h>
#include <string.h>

static const struct rule {
    const char *clue; /* spares most names the pattern */
    const char *pattern, *replacement;
    bool is_generated;
} rules[] = {
    /* The address of a hidden class, and the hash that the recorder puts after it. */
    {"0x", "[/+.]0x[0-9a-f]{6,}(?:[./][0-9]+)?", "", true},
    {"$$Lambda", "\\$\\$Lambda(?:\\$[0-9]+)?(?:[./][0-9]+)?", "$$Lambda", true},
    {"LambdaForm$", "(LambdaForm\\$[A-Za-z]+)[0-9]*(?:[./][0-9]+)?", "\\1", true},
    {"lambda$", "(lambda\\$[^.$]+)(?:\\$[0-9a-f]{7,8})?\\$[0-9]+", "\\1", false},
    {"access$", "\\.access\\$[0-9]+", ".access$", true},
    {"$Proxy", "(?:jdk\\.proxy[0-9]+\\.|com\\.sun\\.proxy\\.)?\\$Proxy[0-9]+", "$Proxy", true},
    {"Accessor", "(Generated[A-Za-z]*Accessor)[0-9]+", "\\1", true},
    /* CGLIB, Spring, Guice and Javassist. */
    {"$$", "(\\$\\$[A-Za-z]*(?:CGLIB|Guice))\\$\\$[0-9a-f]+", "\\1", true},
    {"CGLIB$", "(\\.CGLIB\\$[^$]+)\\$[0-9]+", "\\1", true},
    {"_$$_", "(_\\$\\$_(?:jvst|javassist))[0-9a-f_]+", "\\1", true},
    /* Byte Buddy and its users. */
    {"$", "(\\$(?:ByteBuddy|HibernateProxy|MockitoMock|auxiliary))\\$[A-Za-z0-9]+", "\\1", true},
};

static const GRegex *compiled(size_t rule)
{
    static GRegex *patterns[G_N_ELEMENTS(rules)];
    if (g_once_init_enter(&patterns[rule]))
        g_once_init_leave(&patterns[rule], g_regex_new(rules[rule].pattern, G_REGEX_RAW, 0, NULL));
    return patterns[rule];
}

char *stable_code_name(const char *name, bool *is_generated)
{
    char *stable = g_strdup(name);
    *is_generated = false;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (!strstr(stable, rules[i].clue) || !g_regex_match(compiled(i), stable, 0, NULL))
            continue;
        char *replaced = g_regex_replace(compiled(i), stable, -1, 0, rules[i].replacement, 0, NULL);
        if (!replaced)
            continue;
        g_free(stable);
        stable = replaced;
        *is_generated |= rules[i].is_generated;
    }
    return stable;
}

/* How much of `text` is a serial number: digits, or a word of hexadecimal ones such as a hash. */
static size_t serial_length(const char *text, bool starts_word)
{
    enum {
        SHORTEST_HASH = 4
    };
    size_t hexadecimal = strspn(text, "0123456789abcdef");
    bool is_hash = starts_word && hexadecimal >= SHORTEST_HASH &&
                   !g_ascii_isalpha(text[hexadecimal]) && strcspn(text, "0123456789") < hexadecimal;
    return is_hash ? hexadecimal : strspn(text, "0123456789");
}

char *stable_thread_name(const char *name)
{
    GString *stable = g_string_new(NULL);
    for (const char *rest = name; *rest;) {
        bool starts_word = rest == name || !g_ascii_isalnum(rest[-1]);
        size_t length = serial_length(rest, starts_word);
        /* The digit in "G1 Refine" or "C2 CompilerThread" is part of the name. */
        bool is_serial = length > 0 && (starts_word || !g_ascii_isupper(rest[-1]));
        g_string_append_c(stable, is_serial ? '*' : *rest);
        rest += is_serial ? length : 1;
    }
    return g_string_free(stable, false);
}
