#include "viewer/commands/command.h"

static bool run(struct invocation *invocation, GError **error)
{
    return summary_command.run(invocation, error);
}

const struct command view_command = {
    .operands = "TRACE...",
    .details = "Opens traces of Java virtual machines in the terminal; press ? there for help.\n"
               "If standard output is not a terminal, prints their summary instead.\n",
    .run = run,
};
