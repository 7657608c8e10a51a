/*
 * Keeps a workspace's followed traces up with their sources. One thread at a time may use it, but
 * for the notices; others may take snapshots meanwhile.
 */
#pragma once

#include "index/workspace.h"

#define DEFAULT_RETAINED_BYTES (UINT64_C(1) << 30)

enum {
    /* Between polls. A JVM removes its last chunk moments after it has written it. */
    FOLLOW_PAUSE_MILLISECONDS = 20
};

struct follower;

/* NULL if no trace is followed. The workspace owns it. */
struct follower *follower_new(struct workspace *workspace, const struct workspace_options *options);
void follower_free(struct follower *follower);

struct follow_report {
    bool has_news;  /* a snapshot would differ from one taken before */
    bool is_behind; /* poll again without a pause */
    bool has_ended; /* every source has */
};

/*
 * Reads some of what is new, without waiting for more. Nothing that one poll adds is dropped before
 * the next.
 */
bool follower_poll(struct follower *follower, struct follow_report *report,
                   struct progress *progress, GError **error);

/* Polls until all that the sources hold has been read. */
bool follower_catch_up(struct follower *follower, struct progress *progress, GError **error);

bool follower_has_ended(const struct follower *follower);

/* Makes the next few polls the last. They take all that is whole by then. */
void follower_stop(struct follower *follower);

/* For one that takes each event only once: later snapshots lack those that there are now. */
void follower_forget_events(struct follower *follower);

/* The next message about a source or the retention, to be freed; else NULL. From any thread. */
char *follower_take_notice(struct follower *follower);
