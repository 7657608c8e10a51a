#include "viewer/screen/terminal.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/fallback_terminal.h"

#include <curses.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

enum {
    ESCAPE_DELAY_MILLISECONDS = 25,
    RICH_COLOURS = 256,
    KEY_PASTE_START = KEY_MAX + 1000,
    KEY_PASTE_END
};

/* Has the terminal mark pasted text, in which a line break must not act as Enter. */
#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

static struct {
    SCREEN *screen;
    FILE *output;
    int descriptor;
    bool is_ascii, is_pasting;
    attr_t attributes[ROLE_COUNT];
    short pairs[ROLE_COUNT];
    int caret_row, caret_column; /* the row is negative while it is hidden */
    struct termios shell_modes;
    char farewell[256]; /* what undoes the screen's set-up */
} terminal;

static void define_role(enum role role, const struct look *look, bool has_colour)
{
    bool is_rich = COLORS >= RICH_COLOURS;
    int foreground = is_rich ? look->foreground : look->basic_foreground;
    int background = is_rich ? look->background : look->basic_background;
    bool is_coloured = has_colour && (foreground != COLOUR_DEFAULT || background != COLOUR_DEFAULT);
    terminal.pairs[role] = (short)(is_coloured ? role + 1 : 0);
    if (is_coloured)
        init_pair(terminal.pairs[role], (short)foreground, (short)background);
    terminal.attributes[role] = (look->is_bold ? A_BOLD : 0) | (look->is_dim ? A_DIM : 0) |
                                (look->is_underlined ? A_UNDERLINE : 0) |
                                (look->is_reversed ? A_REVERSE : 0);
}

static void prepare_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    g_strlcpy(terminal.farewell, UNMARK_PASTES, sizeof terminal.farewell);
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++)
        if (tigetstr(capabilities[i]))
            g_strlcat(terminal.farewell, tigetstr(capabilities[i]), sizeof terminal.farewell);
}

static void send_now(const char *sequence)
{
    (void)fputs(sequence, terminal.output);
    (void)fflush(terminal.output);
}

static void bind_sequence(const char *sequence, int code)
{
    define_key(sequence, 0); /* terminfo may have given it a code already */
    define_key(sequence, code);
}

bool terminal_open(const char *type, FILE *output, FILE *input, const struct theme *theme,
                   bool is_ascii, GError **error)
{
    terminal.output = output;
    terminal.descriptor = fileno(output);
    tcgetattr(terminal.descriptor, &terminal.shell_modes);
    terminal.screen = newterm(type, output, input);
    if (!terminal.screen && g_setenv("TERMINFO", fallback_terminfo, true))
        terminal.screen = newterm(FALLBACK_TERMINAL, output, input);
    if (terminal.screen && !tigetstr("cup"))
        terminal_close();
    if (!terminal.screen)
        return fail(error, TINE_ERROR_FAILED,
                    "cannot draw on a terminal of type \"%s\"; try TERM=xterm-256color",
                    g_getenv("TERM") ? g_getenv("TERM") : "");
    terminal.is_ascii = is_ascii || !g_get_charset(NULL);
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MILLISECONDS);
    const char *no_colour = g_getenv("NO_COLOR");
    bool has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                      use_default_colors() == OK;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        define_role(role, &theme->looks[role], has_colour);
    prepare_farewell();
    bind_sequence("\033[200~", KEY_PASTE_START);
    bind_sequence("\033[201~", KEY_PASTE_END);
    send_now(MARK_PASTES);
    return true;
}

void terminal_close(void)
{
    send_now(UNMARK_PASTES);
    endwin();
    delscreen(g_steal_pointer(&terminal.screen));
}

void terminal_rescue(void)
{
    if (!terminal.screen)
        return;
    tcsetattr(terminal.descriptor, TCSANOW, &terminal.shell_modes);
    G_GNUC_UNUSED ssize_t written =
        write(terminal.descriptor, terminal.farewell, strlen(terminal.farewell));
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
    struct winsize size;
    if (ioctl(terminal.descriptor, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        terminal_resize(size.ws_row, size.ws_col);
}

void terminal_suspend(void)
{
    /* Curses handles the signal, and sets the terminal up again when the shell resumes us. */
    send_now(UNMARK_PASTES);
    (void)raise(SIGTSTP);
    send_now(MARK_PASTES);
    terminal_fit_window();
}

void terminal_repaint(void)
{
    clearok(curscr, true);
}

static gunichar translate_function_key(wint_t code)
{
    static const struct {
        wint_t code;
        gunichar key;
    } keys[] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},     {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},       {KEY_DC, PRESS_DELETE},
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_F(1), PRESS_F1},       {KEY_F(5), PRESS_F5}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return PRESS_NONE;
}

gunichar terminal_read_key(void)
{
    wint_t code;
    for (int kind; (kind = wget_wch(stdscr, &code)) != ERR;) {
        gunichar key = kind == KEY_CODE_YES ? translate_function_key(code) : code;
        if (kind == KEY_CODE_YES && (code == KEY_PASTE_START || code == KEY_PASTE_END))
            terminal.is_pasting = code == KEY_PASTE_START;
        if (terminal.is_pasting && (key == PRESS_ENTER || key == PRESS_TAB))
            return key == PRESS_ENTER ? '\n' : ' ';
        if (key != PRESS_NONE)
            return key == CONTROL('H') ? PRESS_BACKSPACE : key;
    }
    return PRESS_NONE;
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
    curs_set(has_caret);
    wrefresh(stdscr);
}

static wchar_t ascii_stand_in(gunichar character)
{
    static const wchar_t glyphs[] = L"█▓▒░▪·▁▂▃▄▅▆▇─│┌┐└┘├┤┬┴┼…▸▾▲▼◂◆←→↑↓≥≤×▏▌▐";
    static const char stand_ins[] = "#%X-o.__,=+*H-|+++++++++~>v^v<*<>^v><x|||";
    const wchar_t *found = wcschr(glyphs, (wchar_t)character);
    return found ? (wchar_t)stand_ins[found - glyphs] : L'?';
}

void terminal_put(int row, int column, enum role role, gunichar character)
{
    wchar_t wide = (wchar_t)character;
    int width = character_width(character);
    int copies = 1;
    /* A character that the C library measures otherwise would push the rest of the row aside. */
    if (character >= 0x80 && (terminal.is_ascii || wcwidth(wide) != width)) {
        wide = ascii_stand_in(character);
        copies = width;
    }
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
