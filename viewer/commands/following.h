/* How a command follows its traces: until they end, Ctrl-C is pressed or the output is closed. */
#pragma once

#include "index/follower.h"
#include "viewer/commands/invocation.h"

/* For a command that answers once. The invocation's workspace must be open. */
bool follow_to_end(struct invocation *invocation, GError **error);

/* For one that takes each event as it comes. */
struct pursuit {
    struct invocation *invocation;
    struct follow_report report;
    bool has_selection, has_told_damage, has_ended;
    bool was_stopped; /* before the sources ended by themselves */
};

void pursuit_init(struct pursuit *pursuit, struct invocation *invocation);
void pursuit_clear(struct pursuit *pursuit);

/*
 * Flushes the output and waits. Leaves the invocation with its selection, and a snapshot that has
 * only the events that earlier ones lacked. Not to be called once `has_ended` is set.
 */
bool pursuit_next(struct pursuit *pursuit, GError **error);

typedef struct pursuit Pursuit;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pursuit, pursuit_clear)
