#include "viewer/commands/command.h"

#include <locale.h>
#include <pwd.h>
#include <signal.h>
#include <unistd.h>

/* ssh passes on the name of a locale that the server may not have. */
static bool asks_for_utf8(void)
{
    const char *name = g_get_language_names_with_category("LC_CTYPE")[0];
    return g_regex_match_simple("utf-?8", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* GLib would look too, but warns where a container's user has no entry. */
static void find_home(void)
{
    if (g_getenv("HOME"))
        return;
    const struct passwd *user = getpwuid(getuid());
    g_setenv("HOME", user ? user->pw_dir : "/nonexistent", true);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers and dates are written the same way everywhere. */
    if (!setlocale(LC_CTYPE, "") && asks_for_utf8())
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    find_home();
    /* With these ignored the write fails instead, and the command ends in good order. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return command_line_run(argv + (argc > 0));
}
