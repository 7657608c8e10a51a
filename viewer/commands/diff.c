#include "viewer/commands/command.h"

static bool run(G_GNUC_UNUSED struct invocation *invocation, GError **error)
{
    return fail(error, TINE_ERROR_FAILED, "this command is not built yet");
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .purpose = "say what changed",
    .details = "",
    .run = run,
};
