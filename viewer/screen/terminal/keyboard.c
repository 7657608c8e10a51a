#include "viewer/screen/terminal/keyboard.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* How long a lone Esc waits for the rest of a key's sequence. */
    ESCAPE_DELAY_MILLISECONDS = 25,
    /* A sequence that has surely begun may be split over two packets. */
    SEQUENCE_DELAY_MILLISECONDS = 250,
    LONGEST_SEQUENCE = 32
};

/* In a report of the mouse. */
enum {
    BUTTON_LEFT = 0,
    BUTTON_RIGHT = 2,
    BUTTON_RELEASED_ANY = 3,
    BUTTON_MODIFIERS = 4 | 8 | 16,
    BUTTON_MOVED = 32,
    BUTTON_WHEEL_UP = 64,
    BUTTON_WHEEL_DOWN = 65
};

static bool is_pasting;
static struct mouse_report last_report;

void keyboard_start(void)
{
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MILLISECONDS);
    is_pasting = false;
    /* These are read here, since terminfo has them for few of the terminals that send them. */
    static const char *const own_sequences[] = {"\033[200~", "\033[201~", "\033[<", "\033[M"};
    for (size_t i = 0; i < G_N_ELEMENTS(own_sequences); i++)
        define_key(own_sequences[i], 0);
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
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE}};
    if (code >= KEY_F(1) && code <= KEY_F(FUNCTION_KEYS))
        return PRESS_F1 + (code - KEY_F(1));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return PRESS_NONE;
}

/* The column and the row count from 1. */
static gunichar take_report(int button, int column, int row, bool is_release)
{
    static const struct {
        int button;
        enum gesture gesture;
    } gestures[] = {{BUTTON_LEFT, GESTURE_PRESS},        {BUTTON_MOVED, GESTURE_DRAG},
                    {BUTTON_RIGHT, GESTURE_BACK},        {BUTTON_RELEASED_ANY, GESTURE_RELEASE},
                    {BUTTON_WHEEL_UP, GESTURE_WHEEL_UP}, {BUTTON_WHEEL_DOWN, GESTURE_WHEEL_DOWN}};
    button = is_release ? BUTTON_RELEASED_ANY : button & ~BUTTON_MODIFIERS;
    for (size_t i = 0; i < G_N_ELEMENTS(gestures); i++) {
        if (gestures[i].button == button) {
            last_report = (struct mouse_report){gestures[i].gesture, row - 1, column - 1};
            return PRESS_MOUSE;
        }
    }
    return PRESS_NONE;
}

/* "0;12;3M" */
static gunichar read_report(char *text)
{
    int numbers[3];
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        gulong number = strtoul(text + (*text == ';'), &text, 10);
        numbers[i] = (int)MIN(number, G_MAXINT16);
    }
    return take_report(numbers[0], numbers[1], numbers[2], *text == 'm');
}

/* Older terminals send a byte for each number. */
static gunichar read_old_report(void)
{
    int button = wgetch(stdscr) - ' ';
    int column = wgetch(stdscr) - ' ';
    return take_report(button, column, wgetch(stdscr) - ' ', false);
}

/* Reads what follows "Esc [", so that a key that terminfo lacks is not taken for several others. */
static gunichar read_sequence(void)
{
    static const char finals[] = "ABCDHF";
    static const gunichar moves[] = {PRESS_UP,   PRESS_DOWN, PRESS_RIGHT,
                                     PRESS_LEFT, PRESS_HOME, PRESS_END};
    char text[LONGEST_SEQUENCE] = "";
    int last = 0;
    for (size_t length = 0; last < '@' && length + 1 < sizeof text; length++) {
        if ((last = wgetch(stdscr)) < ' ' || last > '~')
            return PRESS_NONE;
        text[length] = (char)last;
    }
    if (strcmp(text, "200~") == 0 || strcmp(text, "201~") == 0)
        is_pasting = strcmp(text, "200~") == 0;
    if (*text == '<' || *text == 'M')
        return *text == '<' ? read_report(text + 1) : read_old_report();
    const char *move = strchr(finals, last);
    return move ? moves[move - finals] : PRESS_NONE;
}

static gunichar read_after_escape(void)
{
    int next = wgetch(stdscr);
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return PRESS_ESCAPE;
    }
    wtimeout(stdscr, SEQUENCE_DELAY_MILLISECONDS);
    gunichar key = read_sequence();
    nodelay(stdscr, true);
    return key;
}

gunichar terminal_read_key(void)
{
    wint_t code;
    for (int kind; (kind = wget_wch(stdscr, &code)) != ERR;) {
        gunichar key = kind == KEY_CODE_YES ? translate_function_key(code) : code;
        if (key == PRESS_ESCAPE)
            key = read_after_escape();
        if (is_pasting && (key == PRESS_ENTER || key == PRESS_TAB))
            return key == PRESS_ENTER ? '\n' : ' ';
        if (key != PRESS_NONE)
            return key == CONTROL('H') ? PRESS_BACKSPACE : key;
    }
    return PRESS_NONE;
}

struct mouse_report terminal_mouse_report(void)
{
    return last_report;
}
