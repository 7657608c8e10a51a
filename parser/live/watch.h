/*
 * One followed operand as a sequence of batches. It goes in rounds: watch_poll() looks at the
 * files, and then the supply steps through what is new, up to STEP_WAITING or, for good, STEP_DONE.
 */
#pragma once

#include "parser/format.h"

#include <stdatomic.h>

struct watch;

/* It borrows what these point to. */
struct watch_options {
    const struct type_mask *mask; /* may be NULL */
    int64_t pid;                  /* of the JVM, if the caller knows it; else 0 */
    GAsyncQueue *notices;         /* gets a message for each thing that befalls the source */
};

struct watch *watch_open(const char *operand, const struct watch_options *options, GError **error);
void watch_close(struct watch *watch);

struct supply *watch_supply(struct watch *watch);

/*
 * Begins a round, unless one is under way. False if there is nothing to step through. `should_stop`
 * may be NULL; it ends the steps' wait for the rest of a compressed pipe.
 */
bool watch_poll(struct watch *watch, const atomic_bool *should_stop);

/* Whether there are files that it has not opened yet. */
bool watch_is_behind(const struct watch *watch);

/* Makes the next rounds the last. Whatever is still half written then is left out. */
void watch_stop(struct watch *watch);

/* Whether it has ended because the JVM that it was following did. */
bool watch_saw_exit(const struct watch *watch);

/* Whether a JVM is known to write it, so that it will end by itself. */
bool watch_has_jvm(const struct watch *watch);
