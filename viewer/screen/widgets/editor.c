#include "viewer/screen/widgets/editor.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/terminal/keys.h"

#include <string.h>

void editor_init(struct editor *editor, const char *text)
{
    *editor = (struct editor){.text = g_string_new(NULL)};
    editor_replace(editor, 0, 0, text ? text : "");
}

void editor_clear(struct editor *editor)
{
    if (editor->text)
        g_string_free(g_steal_pointer(&editor->text), true);
}

void editor_replace(struct editor *editor, size_t start, size_t end, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_erase(editor->text, (gssize)start, (gssize)(end - start));
    g_string_insert(editor->text, (gssize)start, valid);
    editor->caret = start + strlen(valid);
}

static size_t line_start(const struct editor *editor, size_t at)
{
    while (at > 0 && editor->text->str[at - 1] != '\n')
        at--;
    return at;
}

static size_t line_end(const struct editor *editor, size_t at)
{
    return at + strcspn(editor->text->str + at, "\n");
}

static size_t before(const struct editor *editor, size_t at)
{
    const char *text = editor->text->str;
    return at > 0 ? (size_t)(g_utf8_prev_char(text + at) - text) : 0;
}

static size_t after(const struct editor *editor, size_t at)
{
    const char *text = editor->text->str;
    return text[at] ? (size_t)(g_utf8_next_char(text + at) - text) : at;
}

static size_t word_start(const struct editor *editor, size_t at)
{
    while (at > 0 && g_ascii_isspace(editor->text->str[at - 1]))
        at--;
    while (at > 0 && !g_ascii_isspace(editor->text->str[at - 1]))
        at--;
    return at;
}

static bool change_line(struct editor *editor, bool is_up)
{
    size_t start = line_start(editor, editor->caret);
    size_t end = line_end(editor, editor->caret);
    if (is_up ? start == 0 : end == editor->text->len)
        return false;
    long place = g_utf8_strlen(editor->text->str + start, (gssize)(editor->caret - start));
    editor->caret = is_up ? line_start(editor, start - 1) : end + 1;
    for (end = line_end(editor, editor->caret); place > 0 && editor->caret < end; place--)
        editor->caret = after(editor, editor->caret);
    return true;
}

static bool move(struct editor *editor, gunichar key)
{
    if (key == PRESS_LEFT || key == CONTROL('B'))
        editor->caret = before(editor, editor->caret);
    else if (key == PRESS_RIGHT || key == CONTROL('F'))
        editor->caret = after(editor, editor->caret);
    else if (key == PRESS_HOME || key == CONTROL('A'))
        editor->caret = line_start(editor, editor->caret);
    else if (key == PRESS_END || key == CONTROL('E'))
        editor->caret = line_end(editor, editor->caret);
    else
        return (key == PRESS_UP || key == PRESS_DOWN) && change_line(editor, key == PRESS_UP);
    return true;
}

bool editor_key(struct editor *editor, gunichar key)
{
    size_t caret = editor->caret;
    char typed[8] = "";
    if (key_is_text(key) && g_unichar_to_utf8(key, typed))
        editor_replace(editor, caret, caret, typed);
    else if (key == PRESS_BACKSPACE)
        editor_replace(editor, before(editor, caret), caret, "");
    else if (key == PRESS_DELETE || key == CONTROL('D'))
        editor_replace(editor, caret, after(editor, caret), "");
    else if (key == CONTROL('W'))
        editor_replace(editor, word_start(editor, caret), caret, "");
    else if (key == CONTROL('U'))
        editor_replace(editor, line_start(editor, caret), caret, "");
    else if (key == CONTROL('K'))
        editor_replace(editor, caret, line_end(editor, caret), "");
    else
        return move(editor, key);
    return true;
}

static int width_between(const struct editor *editor, size_t start, size_t end)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    append_safe_text(safe, editor->text->str + start, end - start);
    return text_width(safe->str);
}

/* `left` is where the line starts, which is off the canvas if it is scrolled. */
static void mark_mistake(const struct editor *editor, struct canvas canvas, int row, int left,
                         size_t start, const struct mistake *mistake)
{
    size_t end = line_end(editor, start);
    size_t offset = MIN(mistake->offset, editor->text->len);
    if (offset < start || offset > end)
        return;
    int column = left + width_between(editor, start, offset);
    int width = width_between(editor, offset, MIN(offset + mistake->length, end));
    canvas_restyle(canvas, row, column, MAX(width, 1), ROLE_MISTAKE);
}

void editor_draw(const struct editor *editor, struct canvas canvas, const struct mistake *mistake,
                 bool shows_caret)
{
    int caret_row = 0;
    for (size_t at = 0; at < editor->caret; at++)
        caret_row += editor->text->str[at] == '\n';
    int caret_column = width_between(editor, line_start(editor, editor->caret), editor->caret);
    int top = MIN(0, canvas.height - 1 - caret_row);
    int left = MIN(0, canvas.width - 1 - caret_column);
    int row = top;
    for (size_t start = 0; start <= editor->text->len && row < canvas.height; row++) {
        size_t end = line_end(editor, start);
        g_autofree char *line = g_strndup(editor->text->str + start, end - start);
        canvas_text(canvas, row, left, ROLE_TEXT, line);
        if (mistake && mistake->message)
            mark_mistake(editor, canvas, row, left, start, mistake);
        start = end + 1;
    }
    if (shows_caret)
        canvas_place_caret(canvas, top + caret_row, left + caret_column);
}
