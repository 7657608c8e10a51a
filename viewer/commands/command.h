/* A command is one file that defines one of these, and one row of the table in command.c. */
#pragma once

#include "index/reports/reports.h"
#include "viewer/commands/invocation.h"

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    const char *verbs;    /* optional: the words that its first operand can be */
    const char *purpose;  /* one line */
    const char *details;  /* for its own --help: lines of up to 80 columns, each ended */
    /*
     * Optional: whether it takes this --format although it is not one of a table. The invocation's
     * format is then RESULT_TABLE. `own_formats` names all that it takes, for a message.
     */
    bool (*has_format)(const char *name);
    const char *own_formats;
    /* It writes to invocation->output. Checks, damage and the exit status are seen to after it. */
    bool (*run)(struct invocation *invocation, GError **error);
};

extern const struct command view_command; /* runs when none is named */
extern const struct command summary_command;
extern const struct command print_command;
extern const struct command sql_command;
extern const struct command report_command;
extern const struct command findings_command;
extern const struct command diff_command;
extern const struct command export_command;
extern const struct command index_command;
extern const struct command cache_command;
extern const struct command bookmark_command;

/* Those that have a name; ends with NULL. */
extern const struct command *const commands[];

/* Does all that the words after the program's name ask for, and returns the exit status. */
int command_line_run(char *const *words);

/* What `tine sql` and `tine report` do once the traces are open. */
bool answer_report(struct invocation *invocation, const struct report *report, GError **error);
bool answer_query(struct invocation *invocation, const char *query, GError **error);
