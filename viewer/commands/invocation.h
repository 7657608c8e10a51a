/* One run of a command: what was asked for, the traces once they are open, and the output. */
#pragma once

#include "index/filter/filter.h"
#include "index/query/moment.h"
#include "index/query/selection.h"
#include "viewer/commands/options.h"
#include "viewer/output/result.h"

struct command;

struct invocation {
    struct arguments arguments; /* the operands leave out the command's name */
    struct progress_bar bar;
    struct output output;

    /* Set by invocation_read_options(). */
    const struct command *command;
    enum result_format format;
    struct type_mask *types; /* NULL for all */
    struct moment from, to;  /* if they were given */
    GTimeZone *zone;         /* NULL for the trace's own */
    uint64_t retained_bytes; /* 0 for the default */

    /* A command may set these before it opens traces. */
    enum following following; /* without --follow */
    bool builds_whole;        /* as in struct workspace_options */

    /* Set by invocation_open(). */
    struct type_mask *needed_types;
    struct workspace *workspace;
    struct snapshot *snapshot;
    struct filter *filter;
    struct selection selection;
    struct time_style time_style;

    bool is_past_limit; /* set by a command whose --fail-on was met */
};

/* Checks all that can be checked before a trace is read. */
bool invocation_read_options(struct invocation *invocation, const struct command *command,
                             GError **error);

/* Flushes the output, and fails if the answer turns out not to be whole. */
bool invocation_finish(struct invocation *invocation, GError **error);
void invocation_clear(struct invocation *invocation);

/* The option's value; empty for a flag, and NULL if it was not given. */
static inline const char *invocation_option(const struct invocation *invocation, enum option option)
{
    return invocation->arguments.values[option];
}

/* Takes the next operand. If there is none, says that `name` is missing and returns NULL. */
const char *invocation_take_operand(struct invocation *invocation, const char *name,
                                    GError **error);

/* The same for one of the command's verbs. Returns its place among them, or -1. */
int invocation_take_verb(struct invocation *invocation, GError **error);

/* Whether the options may select some of a type's events, and not others. */
bool invocation_selects_within_types(const struct invocation *invocation);

/* Opens the remaining operands as traces, without reading them. See invocation_open(). */
bool invocation_open_workspace(struct invocation *invocation, const struct type_mask *needed_types,
                               GError **error);

/* Takes a snapshot of the open workspace, in place of any earlier one. */
void invocation_take_snapshot(struct invocation *invocation);

/*
 * Opens and indexes the remaining operands, and makes the selection that the options ask for. With
 * --follow it reads them until they end or the user interrupts.
 * `needed_types` is copied: the only types whose events will be read, or NULL for all.
 */
bool invocation_open(struct invocation *invocation, const struct type_mask *needed_types,
                     GError **error);

/* The format that was asked for, and a writer in it. */
struct result_style invocation_result_style(const struct invocation *invocation);
struct result *invocation_new_result(struct invocation *invocation);

/* Says something on standard error, after all that has been written so far. */
void invocation_tell(struct invocation *invocation, const char *message);

typedef struct invocation Invocation;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)
