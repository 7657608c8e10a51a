/* The traces that need no operand: those of running JVMs, and those in the current folder. */
#pragma once

#include "viewer/commands/invocation.h"

/* Adds what the JVM of --pid is writing to the operands. They borrow from `paths`. */
bool nearby_add_jvm(struct invocation *invocation, GPtrArray *paths, GError **error);

/* Lists what could be opened, each with the command that does it. */
void nearby_list(struct invocation *invocation);
