#include "viewer/screen/canvas.h"

#include "viewer/output/java_names.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/terminal/terminal.h"

#include <math.h>
#include <string.h>

enum {
    /* No more of a text than this can show in a row, so no more is looked at. */
    ROW_BYTES_LIMIT = 4096,
    NOTICE_WIDTH = 72
};

struct canvas canvas_take_top(struct canvas *canvas, int height)
{
    struct canvas strip = *canvas;
    strip.height = CLAMP(height, 0, canvas->height);
    canvas->top += strip.height;
    canvas->height -= strip.height;
    return strip;
}

struct canvas canvas_take_bottom(struct canvas *canvas, int height)
{
    struct canvas strip = *canvas;
    *canvas = canvas_take_top(&strip, canvas->height - height);
    return strip;
}

struct canvas canvas_take_left(struct canvas *canvas, int width)
{
    struct canvas strip = *canvas;
    strip.width = CLAMP(width, 0, canvas->width);
    canvas->left += strip.width;
    canvas->width -= strip.width;
    return strip;
}

struct canvas canvas_take_right(struct canvas *canvas, int width)
{
    struct canvas strip = *canvas;
    *canvas = canvas_take_left(&strip, canvas->width - width);
    return strip;
}

struct canvas canvas_part(struct canvas canvas, int row, int from, int to)
{
    canvas_take_top(&canvas, row);
    canvas = canvas_take_top(&canvas, row >= 0);
    canvas = canvas_take_left(&canvas, to);
    canvas_take_left(&canvas, from);
    return canvas;
}

static char *make_safe(const char *text)
{
    GString *safe = g_string_new(NULL);
    append_safe_text(safe, text, strnlen(text, ROW_BYTES_LIMIT));
    return g_string_free(safe, false);
}

static int put(struct canvas canvas, int row, int column, enum role role, const char *safe,
               size_t length)
{
    bool is_in_rows = row >= 0 && row < canvas.height;
    bool is_shown = false; /* the last character that has a width, and so its accents */
    for (const char *at = safe; at < safe + length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int width = character_width(character);
        if (width > 0)
            is_shown = is_in_rows && column >= 0 && column + width <= canvas.width;
        if (is_shown)
            terminal_put(canvas.top + row, canvas.left + column, role, character);
        column += width;
    }
    return column;
}

int canvas_text(struct canvas canvas, int row, int column, enum role role, const char *text)
{
    g_autofree char *safe = make_safe(text);
    return put(canvas, row, column, role, safe, strlen(safe));
}

int canvas_printf(struct canvas canvas, int row, int column, enum role role, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return canvas_text(canvas, row, column, role, text);
}

void canvas_repeat(struct canvas canvas, int row, int column, int count, enum role role,
                   const char *glyph)
{
    for (int i = 0; i < count; i++)
        put(canvas, row, column + i, role, glyph, strlen(glyph));
}

void canvas_cell(struct canvas canvas, int row, int column, int width, enum role role,
                 const char *text, enum fit fit)
{
    g_autofree char *safe = make_safe(text);
    bool is_name = fit == FIT_KEEP_END || fit == FIT_KEEP_BOTH;
    char *shorter = is_name && text_width(safe) > width ? short_java_name(safe, width) : NULL;
    if (shorter) {
        g_free(safe);
        safe = shorter;
    }
    int spare = width - text_width(safe);
    canvas_repeat(canvas, row, column, width, role, " ");
    if (spare >= 0) {
        put(canvas, row, column + (fit == FIT_RIGHT ? spare : 0), role, safe, strlen(safe));
    } else if (width > 0) {
        int tail_width = fit == FIT_KEEP_END ? width - 1 : fit == FIT_KEEP_BOTH ? width / 3 : 0;
        const char *tail = text_tail(safe, tail_width);
        column = put(canvas, row, column, role, safe, text_fitting(safe, width - 1 - tail_width));
        column = put(canvas, row, column, role, "…", strlen("…"));
        put(canvas, row, column, role, tail, strlen(tail));
    }
}

void canvas_clear(struct canvas canvas)
{
    for (int row = 0; row < canvas.height; row++)
        canvas_repeat(canvas, row, 0, canvas.width, ROLE_TEXT, " ");
}

void canvas_restyle(struct canvas canvas, int row, int column, int width, enum role role)
{
    int start = MAX(column, 0);
    int end = MIN(column + width, canvas.width);
    if (row >= 0 && row < canvas.height && start < end)
        terminal_restyle(canvas.top + row, canvas.left + start, end - start, role);
}

void canvas_rule(struct canvas canvas, int row, const char *title)
{
    canvas_repeat(canvas, row, 0, canvas.width, ROLE_BORDER, "─");
    if (!title)
        return;
    g_autofree char *safe = make_safe(title);
    int width = MIN(text_width(safe), canvas.width - 3);
    canvas_repeat(canvas, row, 1, width + 2, ROLE_TEXT, " ");
    canvas_cell(canvas, row, 2, width, ROLE_STRONG, safe, FIT_LEFT);
}

static struct canvas centre(struct canvas canvas, int height, int width)
{
    canvas_take_top(&canvas, (canvas.height - height) / 2);
    canvas_take_left(&canvas, (canvas.width - width) / 2);
    canvas = canvas_take_top(&canvas, height);
    return canvas_take_left(&canvas, width);
}

struct canvas canvas_box(struct canvas canvas, int height, int width, const char *title)
{
    struct canvas inside = centre(canvas, height + 2, width + 4);
    canvas_clear(inside);
    struct canvas sides[] = {canvas_take_left(&inside, 1), canvas_take_right(&inside, 1)};
    for (int side = 0; side < 2; side++) {
        for (int row = 1; row < inside.height - 1; row++)
            canvas_text(sides[side], row, 0, ROLE_BORDER, "│");
        canvas_text(sides[side], 0, 0, ROLE_BORDER, side ? "┐" : "┌");
        canvas_text(sides[side], inside.height - 1, 0, ROLE_BORDER, side ? "┘" : "└");
    }
    canvas_rule(canvas_take_top(&inside, 1), 0, title);
    canvas_rule(canvas_take_bottom(&inside, 1), 0, NULL);
    canvas_take_left(&inside, 1);
    canvas_take_right(&inside, 1);
    return inside;
}

static int wrap_line(struct canvas canvas, int row, enum role role, const char *line)
{
    g_autofree char *safe = make_safe(line);
    const char *rest = safe;
    do {
        int width = MAX(canvas.width, 2);
        size_t length = MIN(text_line_length(rest, width), text_fitting(rest, width));
        put(canvas, row++, 0, role, rest, length);
        rest += length + strspn(rest + length, " ");
    } while (*rest);
    return row;
}

int canvas_paragraph(struct canvas canvas, int row, enum role role, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        row = wrap_line(canvas, row, role, *line);
    return row;
}

void canvas_notice(struct canvas canvas, const char *text)
{
    int width = MIN(MIN(canvas.width - 2, NOTICE_WIDTH), (int)strnlen(text, NOTICE_WIDTH));
    int height = canvas_paragraph((struct canvas){.width = width}, 0, ROLE_DIM, text);
    canvas_paragraph(centre(canvas, height, width), 0, ROLE_DIM, text);
}

void canvas_place_caret(struct canvas canvas, int row, int column)
{
    if (row >= 0 && row < canvas.height && column >= 0 && column < canvas.width)
        terminal_place_caret(canvas.top + row, canvas.left + column);
}

void canvas_bar(struct canvas canvas, int column, int width, double fraction, enum role role)
{
    double height = fraction * canvas.height;
    for (int row = 0; row < canvas.height && row < height; row++)
        canvas_repeat(canvas, canvas.height - 1 - row, column, width, role,
                      level_glyph(MIN(height - row, 1)));
}

const char *level_glyph(double fraction)
{
    static const char *const levels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return levels[fraction > 0 ? (int)CLAMP(round(fraction * 8), 1, 8) : 0];
}
