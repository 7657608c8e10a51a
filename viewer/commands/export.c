#include "viewer/commands/command.h"

static bool run(G_GNUC_UNUSED struct invocation *invocation, GError **error)
{
    return fail(error, TINE_ERROR_FAILED, "this command is not built yet");
}

const struct command export_command = {
    .name = "export",
    .operands = "TRACE...",
    .purpose = "write a profile or the events for another tool",
    .details = "",
    .run = run,
};
