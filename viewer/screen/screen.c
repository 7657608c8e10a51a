/* The viewer's life on a real terminal: signals, keys and frames. */
#include "viewer/screen/screen.h"

#include "viewer/screen/app.h"
#include "viewer/screen/chrome.h"
#include "viewer/screen/config.h"
#include "viewer/screen/terminal/terminal.h"
#include "viewer/screen/terminal/terminfo.h"
#include "viewer/screen/widgets/pager.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum {
    /* A small trace is whole, and a wrong one refused, before anything is drawn. */
    OPENING_PATIENCE_MILLISECONDS = 25,
    /* A frame waits this long for its answers, so that it is drawn once and not twice. */
    FRAME_PATIENCE_MILLISECONDS = 12
};

static const int fatal_signals[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGABRT,
                                    SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGTRAP};

static const struct workers *resize_listener;
static volatile sig_atomic_t was_resized;

static void on_resize(G_GNUC_UNUSED int number)
{
    int saved = errno;
    was_resized = true;
    workers_wake(resize_listener);
    errno = saved;
}

static void on_fatal_signal(int number)
{
    terminal_rescue();
    (void)raise(number);
}

static void handle(int number, void (*handler)(int), unsigned flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
    sigaction(number, &action, NULL);
}

/* Returns false once the keyboard is gone. */
static bool wait_for_news(struct app *app, int keyboard)
{
    struct pollfd sources[] = {{.fd = keyboard, .events = POLLIN},
                               {.fd = app->workers.wake_pipe[0], .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), app_patience(app));
    return !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

static void interact(struct app *app, int keyboard)
{
    while (!app->should_quit) {
        if (was_resized) {
            was_resized = false;
            terminal_fit_window();
        }
        chrome_lay_out(app, terminal_size());
        app_await_answers(app, FRAME_PATIENCE_MILLISECONDS);
        if (app->should_quit)
            return;
        app_draw(app);
        if (!was_resized && !wait_for_news(app, keyboard))
            return;
        /* A key can depend on the answer to the one before, as when they are pasted or repeat. */
        bool is_first = true;
        for (gunichar key; !app->should_quit && (key = terminal_read_key()); is_first = false) {
            if (!is_first && app->overlays->len == 0)
                app_await_answers(app, FRAME_PATIENCE_MILLISECONDS);
            app_key(app, key);
        }
    }
}

static bool run_on_terminal(struct app *app, const char *type, const struct theme *theme,
                            GError **error)
{
    /* Standard input may be the trace. */
    FILE *keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!keyboard)
        return fail(error, TINE_ERROR_FAILED, "cannot read keys from /dev/tty: %s",
                    g_strerror(errno));
    resize_listener = &app->workers;
    handle(SIGWINCH, on_resize, SA_RESTART);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        handle(fatal_signals[i], on_fatal_signal, SA_RESETHAND);
    bool is_open = terminal_open(type, stdout, keyboard, theme, app->options->is_ascii, error);
    if (is_open) {
        terminal_take_mouse(app->options->has_mouse);
        interact(app, fileno(keyboard));
        terminal_close();
    }
    handle(SIGWINCH, SIG_DFL, 0);
    if (keyboard != stdin)
        (void)fclose(keyboard);
    return is_open;
}

static struct screen_options with_config(struct screen_options options, const struct config *config)
{
    options.is_ascii |= config->is_ascii;
    options.has_mouse |= config->has_mouse;
    options.zone = options.zone ? options.zone : config->zone;
    return options;
}

bool screen_run(struct workspace *workspace, const struct screen_options *options, GError **error)
{
    g_autoptr(Config) config = config_load(options->theme, error);
    if (!config)
        return false;
    actions_bind(config->keys);
    const char *type = terminfo_choose();
    const struct screen_options chosen = with_config(*options, config);
    struct app *app = app_new(workspace, &chosen);
    if (config->mistakes->len > 0)
        pager_open(app, "Skipped in your settings; Esc goes on", config->mistakes->str);
    app_await_opening(app, OPENING_PATIENCE_MILLISECONDS);
    bool is_sound = app->error || run_on_terminal(app, type, &config->theme, error);
    if (is_sound && app->error) {
        g_propagate_error(error, g_steal_pointer(&app->error));
        is_sound = false;
    }
    app_free(app);
    return is_sound;
}
