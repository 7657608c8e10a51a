#include "viewer/screen/terminal/terminal.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/terminal/glyphs.h"
#include "viewer/screen/terminal/terminfo.h"

#include <curses.h>
#include <string.h>
#include <sys/ioctl.h>
#include <wchar.h>

enum {
    ZERO_WIDTH_JOINER = 0x200d,
    EMOJI_SELECTOR = 0xfe0f
};

static struct {
    SCREEN *screen;
    FILE *output;
    bool is_ascii;
    enum depth depth;
    struct theme theme;
    attr_t attributes[ROLE_COUNT];
    short pairs[ROLE_COUNT];
    int caret_row, caret_column; /* the row is negative while it is hidden */
    int last_row, last_column;   /* of the character that an accent would join */
} terminal;

static enum depth start_colours(void)
{
    static const enum depth depths[] = {DEPTH_TRUE, DEPTH_256, DEPTH_16, DEPTH_8};
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() != OK ||
        use_default_colors() != OK)
        return DEPTH_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++)
        if (COLORS >= (int)depths[i])
            return depths[i];
    return DEPTH_NONE;
}

static void define_role(enum role role)
{
    const struct look *look = &terminal.theme.looks[role];
    struct colour_pair colours = theme_colours(&terminal.theme, role, terminal.depth);
    short pair = (short)(role + 1);
    bool is_coloured = colours.foreground != COLOUR_DEFAULT || colours.background != COLOUR_DEFAULT;
    is_coloured =
        is_coloured && init_extended_pair(pair, colours.foreground, colours.background) == OK;
    terminal.pairs[role] = (short)(is_coloured ? pair : 0);
    /* Dimming stands in for a colour; on top of one it would take the contrast away. */
    bool is_dim = look->is_dim && colours.foreground == COLOUR_DEFAULT;
    terminal.attributes[role] = (look->is_bold ? A_BOLD : 0) | (is_dim ? A_DIM : 0) |
                                (look->is_underlined ? A_UNDERLINE : 0) |
                                (look->is_reversed ? A_REVERSE : 0);
}

void terminal_set_theme(const struct theme *theme)
{
    terminal.theme = *theme;
    if (!terminal.screen)
        return;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        define_role(role);
    wbkgdset(stdscr, ' ' | (chtype)COLOR_PAIR(terminal.pairs[ROLE_TEXT]));
    terminal_repaint();
}

const struct theme *terminal_theme(void)
{
    return &terminal.theme;
}

/* Until it has once been ended and resumed, curses makes a write of every move of the cursor. */
static void send_frames_whole(void)
{
    endwin();
    wrefresh(stdscr);
}

bool terminal_open(const char *type, FILE *output, FILE *input, const struct theme *theme,
                   bool is_ascii, GError **error)
{
    terminal.output = output;
    modes_note_shell(fileno(output));
    terminal.screen = newterm(type ? type : terminfo_choose(), output, input);
    if (terminal.screen && !tigetstr("cup"))
        terminal_close();
    if (!terminal.screen)
        return fail(error, TINE_ERROR_FAILED,
                    "cannot draw on a terminal of type \"%s\"; try TERM=xterm-256color",
                    g_getenv("TERM") ? g_getenv("TERM") : "");
    terminal.is_ascii = is_ascii || !g_get_charset(NULL);
    send_frames_whole();
    raw();
    noecho();
    nonl();
    typeahead(-1);
    idlok(stdscr, true); /* a list that scrolls is moved, not sent again */
    keyboard_start();
    terminal.depth = start_colours();
    terminal_set_theme(theme);
    modes_enter();
    return true;
}

void terminal_close(void)
{
    modes_leave();
    endwin();
    delscreen(g_steal_pointer(&terminal.screen));
}

struct canvas terminal_size(void)
{
    return (struct canvas){.height = LINES, .width = COLS};
}

void terminal_resize(int height, int width)
{
    resize_term(height, width);
    terminal_repaint();
}

void terminal_fit_window(void)
{
    struct winsize size = {0};
    ioctl(fileno(terminal.output), TIOCGWINSZ, &size);
    bool is_known = size.ws_row > 0 && size.ws_col > 0;
    terminal_resize(is_known ? size.ws_row : LINES, is_known ? size.ws_col : COLS);
}

void terminal_repaint(void)
{
    clearok(curscr, true);
}

void terminal_copy(const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    (void)fprintf(terminal.output, "\033]52;c;%s\a", encoded);
    (void)fflush(terminal.output);
}

struct canvas terminal_begin_frame(void)
{
    werase(stdscr);
    terminal.caret_row = -1;
    return terminal_size();
}

void terminal_end_frame(void)
{
    bool has_caret = terminal.caret_row >= 0;
    leaveok(stdscr, !has_caret);
    if (has_caret)
        wmove(stdscr, terminal.caret_row, terminal.caret_column);
    terminal_show_caret(has_caret);
    wrefresh(stdscr);
}

static void join_last_character(wchar_t accent)
{
    cchar_t cell;
    wchar_t characters[CCHARW_MAX + 1] = {0};
    attr_t attributes;
    short pair;
    /* Terminals disagree on the width of what these two make. */
    if (accent == ZERO_WIDTH_JOINER || accent == EMOJI_SELECTOR ||
        mvwin_wch(stdscr, terminal.last_row, terminal.last_column, &cell) == ERR ||
        getcchar(&cell, characters, &attributes, &pair, NULL) == ERR ||
        wcslen(characters) == CCHARW_MAX)
        return;
    characters[wcslen(characters)] = accent;
    setcchar(&cell, characters, attributes, pair, NULL);
    wadd_wch(stdscr, &cell);
}

void terminal_put(int row, int column, enum role role, gunichar character)
{
    wchar_t wide = (wchar_t)character;
    int width = character_width(character);
    int copies = 1;
    /* A character that the C library measures otherwise would push the rest of the row aside. */
    if (character >= 0x80 && (terminal.is_ascii || wcwidth(wide) != width)) {
        wide = (unsigned char)ascii_stand_in(character);
        copies = width;
    }
    if (width == 0) {
        if (copies > 0)
            join_last_character(wide);
        return;
    }
    terminal.last_row = row;
    terminal.last_column = column;
    wattr_set(stdscr, terminal.attributes[role], terminal.pairs[role], NULL);
    wmove(stdscr, row, column);
    for (; copies > 0; copies--)
        waddnwstr(stdscr, &wide, 1);
}

void terminal_restyle(int row, int column, int width, enum role role)
{
    mvwchgat(stdscr, row, column, width, terminal.attributes[role], terminal.pairs[role], NULL);
}

void terminal_place_caret(int row, int column)
{
    terminal.caret_row = row;
    terminal.caret_column = column;
}

char *terminal_text(void)
{
    GString *text = g_string_new(NULL);
    int capacity = COLS * CCHARW_MAX;
    g_autofree wchar_t *line = g_new(wchar_t, (size_t)capacity + 1);
    for (int row = 0; row < LINES; row++) {
        int length = mvwinnwstr(curscr, row, 0, line, capacity);
        while (length > 0 && line[length - 1] == L' ')
            length--;
        for (int i = 0; i < length; i++)
            g_string_append_unichar(text, (gunichar)line[i]);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
