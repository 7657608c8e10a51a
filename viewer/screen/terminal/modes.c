#include "viewer/screen/terminal/modes.h"

#include <curses.h>
#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

/* Has the terminal mark pasted text, in which a line break must not act as Enter. */
#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

/* Buttons, and movement only while one is down, in the form that has no greatest column. */
#define REPORT_MOUSE "\033[?1000h\033[?1002h\033[?1006h"
#define IGNORE_MOUSE "\033[?1006l\033[?1002l\033[?1000l"

enum {
    SEQUENCE_BYTES = 256
};

/* Signal handlers cannot call curses, so all that they send is looked up beforehand. */
static struct {
    int descriptor;
    volatile sig_atomic_t is_entered, has_mouse, shows_caret;
    struct termios shell, viewer;
    char greeting[SEQUENCE_BYTES], farewell[SEQUENCE_BYTES], hide_caret[SEQUENCE_BYTES];
} modes;

static void send_now(const char *sequence)
{
    G_GNUC_UNUSED ssize_t written = write(modes.descriptor, sequence, strlen(sequence));
}

static void look_up(char sequence[SEQUENCE_BYTES], const char *const *capabilities)
{
    *sequence = '\0';
    for (; *capabilities; capabilities++) {
        const char *value = tigetstr(*capabilities);
        g_autofree char *unpadded =
            value ? g_strndup(value, strstr(value, "$<") ? strcspn(value, "$") : strlen(value))
                  : g_strdup("");
        g_strlcat(sequence, unpadded, SEQUENCE_BYTES);
    }
}

static void switch_own_modes(bool is_on)
{
    send_now(is_on ? MARK_PASTES : UNMARK_PASTES);
    if (modes.has_mouse)
        send_now(is_on ? REPORT_MOUSE : IGNORE_MOUSE);
}

void terminal_rescue(void)
{
    if (!modes.is_entered)
        return;
    switch_own_modes(false);
    send_now(modes.farewell);
    tcsetattr(modes.descriptor, TCSANOW, &modes.shell);
}

static void on_stop(int number);

static void handle_stop(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGTSTP, &action, NULL);
}

static void stop(bool is_whole_job)
{
    terminal_rescue();
    bool was_entered = modes.is_entered;
    modes.is_entered = false; /* the terminal is the shell's, even if we are ended meanwhile */
    handle_stop(SIG_DFL);
    (void)(is_whole_job ? kill(0, SIGTSTP) : raise(SIGTSTP));
    handle_stop(on_stop);
    if (!was_entered)
        return;
    /* In the background, this stops us again until we have the terminal. */
    tcsetattr(modes.descriptor, TCSANOW, &modes.viewer);
    modes.is_entered = true;
    send_now(modes.greeting);
    send_now(modes.shows_caret ? "" : modes.hide_caret);
    switch_own_modes(true);
    (void)raise(SIGWINCH);
}

static void on_stop(G_GNUC_UNUSED int number)
{
    int saved = errno;
    stop(false);
    errno = saved;
}

void terminal_suspend(void)
{
    stop(true);
}

void modes_note_shell(int descriptor)
{
    modes.descriptor = descriptor;
    tcgetattr(descriptor, &modes.shell);
    handle_stop(on_stop); /* which keeps curses from setting a handler of its own */
}

void modes_enter(void)
{
    tcgetattr(modes.descriptor, &modes.viewer);
    look_up(modes.greeting, (const char *[]){"smcup", "smkx", NULL});
    look_up(modes.farewell, (const char *[]){"sgr0", "op", "cnorm", "rmkx", "rmcup", NULL});
    look_up(modes.hide_caret, (const char *[]){"civis", NULL});
    modes.is_entered = true;
    switch_own_modes(true);
}

void modes_leave(void)
{
    if (modes.is_entered)
        switch_own_modes(false);
    modes.is_entered = false;
    modes.has_mouse = false;
}

void terminal_take_mouse(bool is_taken)
{
    if (modes.is_entered && is_taken != terminal_has_mouse())
        send_now(is_taken ? REPORT_MOUSE : IGNORE_MOUSE);
    modes.has_mouse = is_taken;
}

bool terminal_has_mouse(void)
{
    return modes.has_mouse;
}

void terminal_show_caret(bool is_shown)
{
    modes.shows_caret = is_shown;
    curs_set(is_shown);
}
