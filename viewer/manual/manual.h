/* The man page and the shells' completions, from the tables of commands, options and keys. */
#pragma once

#include "viewer/commands/command.h"

void write_man_page(GString *out);
void write_bash_completion(GString *out);
void write_zsh_completion(GString *out);
void write_fish_completion(GString *out);

/* Each gives words with a space between them, none of which needs quotes. */
char *command_names(void);
char *option_names(const char *command); /* all that it takes; with NULL, the viewer */
char *option_choices(enum option option, const struct command *command); /* empty if open-ended */
char *first_operand_choices(const struct command *command);              /* likewise */
