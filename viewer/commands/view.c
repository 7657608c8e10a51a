#include "viewer/commands/command.h"

#include "viewer/commands/replay.h"
#include "viewer/screen/address.h"
#include "viewer/screen/screen.h"

static bool check_view(const char *name, const char *settings, GError **error)
{
    if (!name)
        return !settings || fail(error, TINE_ERROR_USAGE, "--set needs --view NAME");
    g_autoptr(GString) message = g_string_new("expected one of");
    for (const struct view_ops *const *view = views; *view; view++) {
        g_autofree char *known = g_ascii_strdown((*view)->name, -1);
        g_string_append_printf(message, " %s", known);
    }
    return view_named(name) ||
           fail_at_word(error, options[OPTION_VIEW].name, name, message->str, NULL);
}

static bool run(struct invocation *invocation, GError **error)
{
    const char *name = invocation_option(invocation, OPTION_VIEW);
    const char *settings = invocation_option(invocation, OPTION_SET);
    g_autoptr(GKeyFile) state =
        check_view(name, settings, error)
            ? address_read_state(name ? view_named(name) : NULL, settings, error)
            : NULL;
    if (!state)
        return false;
    if (!invocation->output.width || invocation->format != RESULT_TABLE)
        return name ? replay_view(invocation, view_named(name), state, error)
                    : summary_command.run(invocation, error);
    const struct screen_options choices = {
        .view = name,
        .state = settings ? state : NULL,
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
