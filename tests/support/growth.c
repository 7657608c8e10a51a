#include "tests/support/growth.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 68,
    SIZE_AT = 8,
    OFFSETS_AT = 16,
    STATE_AT = 64,
    LOCKED = 255
};

struct growth {
    GBytes *whole;
    const uint8_t *bytes;
    size_t length, written;
    int descriptor;
    bool is_recording;
    size_t chunk;       /* where the one that is being written starts */
    size_t flushed;     /* as far as its header vouches for */
    const uint8_t *due; /* the header that is to replace a locked one */
};

struct growth *growth_begin(const char *path, GBytes *whole)
{
    struct growth *growth = g_new0(struct growth, 1);
    growth->whole = g_bytes_ref(whole);
    growth->bytes = g_bytes_get_data(whole, &growth->length);
    growth->is_recording = memcmp(growth->bytes, "FLR", 4) == 0;
    growth->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    g_assert_cmpint(growth->descriptor, >=, 0);
    return growth;
}

void growth_free(struct growth *growth)
{
    close(growth->descriptor);
    g_bytes_unref(growth->whole);
    g_free(growth);
}

static void put(const struct growth *growth, size_t offset, const uint8_t *bytes, size_t length)
{
    g_assert_cmpint(pwrite(growth->descriptor, bytes, length, (off_t)offset), ==, (ssize_t)length);
}

static size_t size_in(const uint8_t *header)
{
    uint64_t size;
    memcpy(&size, header + SIZE_AT, sizeof size);
    return GUINT64_FROM_BE(size);
}

static void put_first_header(struct growth *growth)
{
    uint8_t header[HEADER_BYTES];
    memcpy(header, growth->bytes + growth->chunk, sizeof header);
    memset(header + SIZE_AT, 0, 3 * sizeof(uint64_t));
    header[OFFSETS_AT - 1] = HEADER_BYTES;
    header[STATE_AT] = 1;
    put(growth, growth->chunk, header, sizeof header);
    growth->flushed = growth->written = growth->chunk + HEADER_BYTES;
}

/* The copy of the header that ends the latest whole flush, if that is news. */
static const uint8_t *find_flush(const struct growth *growth)
{
    const uint8_t *chunk = growth->bytes + growth->chunk;
    if (growth->written == growth->chunk + size_in(chunk))
        return chunk;
    for (size_t end = growth->written; end >= growth->flushed + HEADER_BYTES; end--) {
        const uint8_t *copy = growth->bytes + end - HEADER_BYTES;
        if (memcmp(copy, "FLR", 4) == 0 && growth->chunk + size_in(copy) == end)
            return copy;
    }
    return NULL;
}

/* Locked, with the new size and the old offsets. */
static void begin_flush(struct growth *growth)
{
    growth->due = find_flush(growth);
    if (!growth->due)
        return;
    put(growth, growth->chunk + STATE_AT, (const uint8_t[]){LOCKED}, 1);
    put(growth, growth->chunk + SIZE_AT, growth->due + SIZE_AT, sizeof(uint64_t));
}

static void end_flush(struct growth *growth)
{
    const uint8_t *header = g_steal_pointer(&growth->due);
    put(growth, growth->chunk, header, HEADER_BYTES);
    growth->flushed = growth->chunk + size_in(header);
    if (header == growth->bytes + growth->chunk)
        growth->chunk = growth->flushed;
}

static void append(struct growth *growth, size_t length, size_t end)
{
    length = MIN(length, end - growth->written);
    put(growth, growth->written, growth->bytes + growth->written, length);
    growth->written += length;
}

bool growth_advance(struct growth *growth, size_t length)
{
    if (growth->due) {
        end_flush(growth);
    } else if (growth->written == growth->length) {
        return false;
    } else if (!growth->is_recording) {
        append(growth, length, growth->length);
    } else if (growth->written == growth->chunk) {
        put_first_header(growth);
    } else {
        append(growth, length, growth->chunk + size_in(growth->bytes + growth->chunk));
        begin_flush(growth);
    }
    return true;
}
