#include "viewer/commands/command.h"

#include "viewer/screen/screen.h"

static bool run(struct invocation *invocation, GError **error)
{
    if (!invocation->output.width || invocation->format != RESULT_TABLE)
        return summary_command.run(invocation, error);
    const struct screen_options choices = {
        .theme = invocation_option(invocation, OPTION_THEME),
        .is_ascii = invocation_option(invocation, OPTION_ASCII) != NULL,
        .has_mouse = invocation_option(invocation, OPTION_MOUSE) != NULL,
        .shows_secrets = invocation_option(invocation, OPTION_SHOW_SECRETS) != NULL,
        .zone = invocation->zone,
        .types = invocation->types,
        .from = invocation_option(invocation, OPTION_FROM),
        .to = invocation_option(invocation, OPTION_TO),
        .filter = invocation_option(invocation, OPTION_FILTER),
    };
    invocation->following = FOLLOW_PIPES;
    if (!invocation_open_workspace(invocation, NULL, error) ||
        !screen_run(invocation->workspace, &choices, error))
        return false;
    /* Damage sets the exit status, but a trace that the user left unread is not damaged. */
    const struct workspace *workspace = invocation->workspace;
    if (workspace->follower || workspace->traces[workspace->trace_count - 1].is_indexed)
        invocation->snapshot = snapshot_take(invocation->workspace);
    return true;
}

const struct command view_command = {
    .operands = "TRACE...",
    .details = "Opens traces of Java virtual machines in the terminal; press ? there for help.\n"
               "If standard output is not a terminal, prints their summary instead.\n",
    .run = run,
};
