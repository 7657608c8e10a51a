#include "parser/local/peek.h"

#include "parser/wrapper.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PEEK_BYTES = 1 << 20, /* more than a block of any compressor needs to give its first byte */
    PEEK_MEMBERS = 16
};

static const struct format *format_of(struct reader *reader)
{
    const struct format *format = reader ? reader->format : NULL;
    g_clear_pointer(&reader, reader_close);
    return format;
}

static const struct format *peek_members(struct wrapper *wrapper)
{
    const struct format *format = NULL;
    for (unsigned i = 0; i < PEEK_MEMBERS && !format; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Source) member = wrapper_next(wrapper, &error);
        if (!member)
            break;
        format = format_of(reader_open(member, NULL));
        source_detach(member);
        format = format ? format : format_of(reader_search(member, NULL));
    }
    wrapper_close(wrapper);
    return format;
}

const struct format *peek_format(const char *path)
{
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return NULL;
    g_autoptr(Source) source =
        source_new_file(path, descriptor, (uint64_t)MIN(status.st_size, PEEK_BYTES));
    const struct format *format = format_of(reader_open(source, NULL));
    if (format)
        return format;
    struct wrapper *wrapper = wrapper_open(source, NULL);
    return wrapper ? peek_members(wrapper) : format_of(reader_search(source, NULL));
}
