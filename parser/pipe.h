/* A pipe or a terminal as a stream. Its wait for bytes can be ended from another thread. */
#pragma once

#include "parser/source.h"

#include <stdatomic.h>

struct pipe {
    struct stream stream;
    int descriptor;                 /* negative until it is opened */
    const atomic_bool *should_stop; /* may be NULL */
};

struct pipe pipe_unopened(const atomic_bool *should_stop);
void pipe_clear(struct pipe *pipe);

/* Whether a read would return at once, or will within that time. */
bool pipe_is_ready(const struct pipe *pipe, int milliseconds);
