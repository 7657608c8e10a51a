#include "viewer/commands/command.h"

#include <locale.h>
#include <signal.h>

int main(int argc, char **argv)
{
    /* Only the character set: numbers and dates are written the same way everywhere. */
    (void)setlocale(LC_CTYPE, "");
    /* With these ignored the write fails instead, and the command ends in good order. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return command_line_run(argv + (argc > 0));
}
