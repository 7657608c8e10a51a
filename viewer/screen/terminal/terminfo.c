#include "viewer/screen/terminal/terminfo.h"

#include "viewer/screen/terminal/colours.h"
#include "viewer/screen/terminal/fallback_terminal.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include <curses.h>
#include <term.h>

#define TRUE_COLOUR_TERMINAL "tine-direct"
#define SET_COLOUR(layer)                      \
    "\033[%?%p1%{8}%<%t" layer "%p1%d%e" layer \
    "8;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%d%;m"

enum {
    WIDE_NUMBERS_MAGIC = 01036,
    ABSENT = -1
};

static bool load(const char *type)
{
    int status;
    return setupterm(type, STDOUT_FILENO, &status) == OK;
}

static bool promises_true_colour(void)
{
    const char *promise = g_getenv("COLORTERM");
    /* GNU Screen passes the variable on, but not the colours. */
    return promise && !g_getenv("STY") &&
           (strcmp(promise, "truecolor") == 0 || strcmp(promise, "24bit") == 0);
}

static void append_number(GString *out, gssize number, size_t size)
{
    guint32 bytes = GUINT32_TO_LE((guint32)number);
    g_string_append_len(out, (const char *)&bytes, (gssize)size);
}

static void append_shorts(GString *out, const gssize *numbers, size_t count)
{
    if (out->len % 2 != 0)
        g_string_append_c(out, 0);
    for (size_t i = 0; i < count; i++)
        append_number(out, numbers[i], sizeof(gint16));
}

static const char *true_colour_string(const char *name)
{
    if (strcmp(name, "setaf") == 0)
        return SET_COLOUR("3");
    if (strcmp(name, "setab") == 0)
        return SET_COLOUR("4");
    return strcmp(name, "initc") == 0 ? NULL : tigetstr(name);
}

/* Fills `offsets`, and returns the strings that they point into. */
static GString *collect_strings(gssize offsets[STRCOUNT])
{
    GString *table = g_string_new(NULL);
    for (int i = 0; i < STRCOUNT; i++) {
        const char *value = true_colour_string(strnames[i]);
        offsets[i] = value ? (gssize)table->len : ABSENT;
        if (value)
            g_string_append_len(table, value, (gssize)strlen(value) + 1);
    }
    return table;
}

/* One extension: the flag by which curses knows that a colour's number is its value. */
static void append_rgb_flag(GString *out)
{
    append_shorts(out, (gssize[]){1, 0, 0, 1, sizeof "RGB"}, 5);
    g_string_append_c(out, true);
    append_shorts(out, (gssize[]){0}, 1);
    g_string_append_len(out, "RGB", sizeof "RGB");
}

/* The loaded description but for its colours, compiled as in term(5), as a value of $TERMINFO. */
static char *with_true_colour(void)
{
    gssize offsets[STRCOUNT];
    g_autoptr(GString) strings = collect_strings(offsets);
    g_autoptr(GString) out = g_string_new(NULL);
    const gssize header[] = {WIDE_NUMBERS_MAGIC, sizeof TRUE_COLOUR_TERMINAL, BOOLCOUNT, NUMCOUNT,
                             STRCOUNT,           (gssize)strings->len};
    append_shorts(out, header, G_N_ELEMENTS(header));
    g_string_append_len(out, TRUE_COLOUR_TERMINAL, sizeof TRUE_COLOUR_TERMINAL);
    for (int i = 0; i < BOOLCOUNT; i++)
        g_string_append_c(out, (char)(tigetflag(boolnames[i]) > 0));
    append_shorts(out, NULL, 0);
    for (int i = 0; i < NUMCOUNT; i++)
        append_number(out, strcmp(numnames[i], "colors") == 0 ? DEPTH_TRUE : tigetnum(numnames[i]),
                      sizeof(gint32));
    append_shorts(out, offsets, STRCOUNT);
    g_string_append_len(out, strings->str, (gssize)strings->len);
    append_rgb_flag(out);
    g_autofree char *encoded = g_base64_encode((const guchar *)out->str, out->len);
    return g_strconcat("b64:", encoded, NULL);
}

const char *terminfo_choose(void)
{
    const char *type = g_getenv("TERM");
    if (!load(type)) {
        type = FALLBACK_TERMINAL;
        if (!g_setenv("TERMINFO", fallback_terminfo, true) || !load(type))
            return type;
    }
    int colour_count = tigetnum("colors");
    if (promises_true_colour() && colour_count >= DEPTH_256 && colour_count < DEPTH_TRUE) {
        g_autofree char *description = with_true_colour();
        type = g_setenv("TERMINFO", description, true) ? TRUE_COLOUR_TERMINAL : type;
    }
    del_curterm(cur_term);
    return type;
}
