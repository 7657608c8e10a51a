/* The text of --help, made from the tables of commands and options. */
#pragma once

#include "viewer/commands/command.h"

/* What operands and exit statuses mean. */
extern const char help_closing_notes[];

void help_on_program(GString *out);
void help_on_command(GString *out, const struct command *command);

/* "tine sql [OPTIONS] QUERY TRACE..." */
char *help_usage(const struct command *command);
