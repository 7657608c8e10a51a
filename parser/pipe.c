#include "parser/pipe.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    STOP_CHECK_MILLISECONDS = 100
};

bool pipe_is_ready(const struct pipe *pipe, int milliseconds)
{
    struct pollfd source = {.fd = pipe->descriptor, .events = POLLIN};
    return poll(&source, 1, milliseconds) > 0;
}

static ssize_t read_pipe(struct stream *stream, uint8_t *buffer, size_t size, GError **error)
{
    const struct pipe *pipe = (struct pipe *)stream;
    while (!pipe->should_stop || !*pipe->should_stop) {
        if (!pipe_is_ready(pipe, STOP_CHECK_MILLISECONDS))
            continue;
        ssize_t got = read(pipe->descriptor, buffer, size);
        if (got >= 0)
            return got;
        if (errno != EINTR && errno != EAGAIN) {
            fail(error, TINE_ERROR_FAILED, "%s", g_strerror(errno));
            return -1;
        }
    }
    fail(error, TINE_ERROR_CANCELLED, "cancelled");
    return -1;
}

struct pipe pipe_unopened(const atomic_bool *should_stop)
{
    return (struct pipe){.stream.read = read_pipe, .descriptor = -1, .should_stop = should_stop};
}

void pipe_clear(struct pipe *pipe)
{
    if (pipe->descriptor >= 0)
        close(pipe->descriptor);
    pipe->descriptor = -1;
}
