#include "viewer/commands/command.h"

static bool run(G_GNUC_UNUSED struct invocation *invocation, GError **error)
{
    return fail(error, TINE_ERROR_FAILED, "this command is not built yet");
}

const struct command findings_command = {
    .name = "findings",
    .operands = "TRACE...",
    .purpose = "say what is wrong, worst first, and who did it",
    .details = "",
    .run = run,
};
