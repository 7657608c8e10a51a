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

static int terminal_width(int descriptor)
{
    struct winsize size;
    if (!isatty(descriptor))
        return 0;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

void output_init(struct output *output, struct progress_bar *bar)
{
    struct stat status;
    *output = (struct output){
        .text = g_string_new(NULL),
        .descriptor = STDOUT_FILENO,
        .width = terminal_width(STDOUT_FILENO),
        .is_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode),
        .bar = bar,
    };
}

void output_clear(struct output *output)
{
    g_string_free(output->text, true);
    g_clear_pointer(&output->file, output_file_close);
}

bool output_redirect(struct output *output, const char *path, const char *const *inputs,
                     GError **error)
{
    if (names_standard_output(path))
        return standard_output_spares(inputs, error);
    output->file = output_file_open(path, inputs, error);
    if (!output->file)
        return false;
    output->descriptor = output->file->descriptor;
    output->width = terminal_width(output->descriptor);
    output->is_file = output->file->draft != NULL;
    return true;
}

bool output_flush(struct output *output)
{
    if (!output->is_file && output->bar)
        progress_bar_stop(output->bar);
    for (size_t done = 0; done < output->text->len && !output->failure;) {
        ssize_t written =
            write(output->descriptor, output->text->str + done, output->text->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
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
           fail(error, TINE_ERROR_FAILED, "cannot write to %s: %s",
                output->file ? output->file->name : "standard output", g_strerror(output->failure));
}

bool output_keep(struct output *output, GError **error)
{
    return output_finish(output, error) && (!output->file || output_file_keep(output->file, error));
}

static bool offer_from_sink(struct export_sink *sink)
{
    return output_offer(((struct output_sink *)sink)->output);
}

struct output_sink output_as_sink(struct output *output)
{
    const char *folder =
        output->file && output->file->folder ? output->file->folder : g_get_tmp_dir();
    return (struct output_sink){{output->text, offer_from_sink, folder}, output};
}
