#include "viewer/output/output.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FLUSH_BYTES = 64 * 1024,
    USUAL_WIDTH = 80
};

static int terminal_width(void)
{
    struct winsize size;
    if (!isatty(STDOUT_FILENO))
        return 0;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

void output_init(struct output *output, struct progress_bar *bar)
{
    struct stat status;
    *output = (struct output){
        .text = g_string_new(NULL),
        .width = terminal_width(),
        .is_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode),
        .bar = bar,
    };
}

void output_clear(struct output *output)
{
    g_string_free(output->text, true);
}

bool output_flush(struct output *output)
{
    if (!output->is_file)
        progress_bar_stop(output->bar);
    for (size_t done = 0; done < output->text->len && !output->failure;) {
        ssize_t written = write(STDOUT_FILENO, output->text->str + done, output->text->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            output->failure = errno;
    }
    g_string_truncate(output->text, 0);
    return !output->failure;
}

bool output_offer(struct output *output)
{
    return output->text->len < FLUSH_BYTES ? !output->failure : output_flush(output);
}

bool output_finish(struct output *output, GError **error)
{
    return output_flush(output) || output->failure == EPIPE ||
           fail(error, TINE_ERROR_FAILED, "cannot write to standard output: %s",
                g_strerror(output->failure));
}
