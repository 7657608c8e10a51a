#include "parser/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 256 << 20, /* of all together; SCRATCH_REFUSAL names it */
    COPY_STEP = 256 << 10
};

struct scratch {
    GRWLock lock;   /* keeps readers out while the place or the memory changes */
    int descriptor; /* negative unless it is in a file */
    uint8_t *memory;
    size_t capacity;
    uint64_t length;
    unsigned folders_tried;
    bool has_moved, shuns_memory;
};

static atomic_size_t memory_held;

struct scratch *scratch_new(int descriptor)
{
    struct scratch *scratch = g_new0(struct scratch, 1);
    g_rw_lock_init(&scratch->lock);
    scratch->descriptor = descriptor;
    return scratch;
}

struct scratch *scratch_new_on_disk(void)
{
    struct scratch *scratch = scratch_new(-1);
    scratch->shuns_memory = true;
    return scratch;
}

void scratch_free(struct scratch *scratch)
{
    if (scratch->descriptor >= 0)
        close(scratch->descriptor);
    memory_held -= scratch->capacity;
    g_free(scratch->memory);
    g_rw_lock_clear(&scratch->lock);
    g_free(scratch);
}

size_t file_read(int descriptor, uint64_t offset, void *buffer, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

static bool file_write(int descriptor, uint64_t offset, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* NULL after the last. /var/tmp comes first because /tmp is often in memory. */
static const char *temporary_folder(unsigned place)
{
    static const char *const usual[] = {"/var/tmp", "/tmp"};
    const char *chosen = g_getenv("TMPDIR");
    if (chosen && *chosen)
        return place == 0 ? chosen : NULL;
    return place < G_N_ELEMENTS(usual) ? usual[place] : NULL;
}

static bool copy_to_file(const struct scratch *scratch, int descriptor)
{
    g_autofree uint8_t *buffer = g_malloc(MIN(scratch->length, COPY_STEP));
    for (uint64_t offset = 0; offset < scratch->length; offset += COPY_STEP) {
        size_t size = MIN(scratch->length - offset, COPY_STEP);
        if (file_read(scratch->descriptor, offset, buffer, size) != size ||
            !file_write(descriptor, offset, buffer, size))
            return false;
    }
    return true;
}

/* The old file is emptied, since another descriptor may keep it on the disk. */
static void settle_in(struct scratch *scratch, int descriptor)
{
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&scratch->lock);
    if (scratch->descriptor >= 0) {
        (void)!ftruncate(scratch->descriptor, 0);
        close(scratch->descriptor);
    }
    scratch->descriptor = descriptor;
    scratch->has_moved = true;
}

static bool move_to_next_folder(struct scratch *scratch)
{
    for (const char *folder; (folder = temporary_folder(scratch->folders_tried));) {
        scratch->folders_tried++;
        g_autofree char *path = g_build_filename(folder, "tine-XXXXXX", NULL);
        int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (descriptor < 0)
            continue;
        unlink(path);
        if (copy_to_file(scratch, descriptor)) {
            settle_in(scratch, descriptor);
            return true;
        }
        close(descriptor);
    }
    return false;
}

/* Grows by an eighth at least, so that little of the limit lies unused. */
static bool reserve_memory(struct scratch *scratch, uint64_t length)
{
    if (scratch->shuns_memory)
        return false;
    if (length <= scratch->capacity)
        return true;
    size_t more = MAX(length - scratch->capacity, scratch->capacity / 8);
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&scratch->lock);
    uint8_t *memory = atomic_fetch_add(&memory_held, more) + more <= MEMORY_LIMIT
                          ? g_try_realloc(scratch->memory, scratch->capacity + more)
                          : NULL;
    if (!memory) {
        memory_held -= more;
        return false;
    }
    scratch->memory = memory;
    scratch->capacity += more;
    return true;
}

static bool write_to_memory(struct scratch *scratch, uint64_t offset, const void *bytes,
                            size_t size)
{
    if (!reserve_memory(scratch, MAX(offset + size, scratch->length)))
        return false;
    if (scratch->descriptor >= 0) {
        if (file_read(scratch->descriptor, 0, scratch->memory, scratch->length) != scratch->length)
            return false;
        settle_in(scratch, -1);
    }
    if (offset > scratch->length)
        memset(scratch->memory + scratch->length, 0, offset - scratch->length);
    memcpy(scratch->memory + offset, bytes, size);
    return true;
}

bool scratch_write(struct scratch *scratch, uint64_t offset, const void *bytes, size_t size)
{
    if (size == 0)
        return true;
    while (scratch->descriptor < 0 || !file_write(scratch->descriptor, offset, bytes, size)) {
        if (move_to_next_folder(scratch))
            continue;
        if (!write_to_memory(scratch, offset, bytes, size))
            return false;
        break;
    }
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&scratch->lock);
    scratch->length = MAX(scratch->length, offset + size);
    return true;
}

void scratch_truncate(struct scratch *scratch, uint64_t length)
{
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&scratch->lock);
    scratch->length = MIN(scratch->length, length);
    if (scratch->descriptor >= 0)
        (void)!ftruncate(scratch->descriptor, (off_t)scratch->length);
}

size_t scratch_read(struct scratch *scratch, uint64_t offset, void *buffer, size_t size)
{
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&scratch->lock);
    if (offset >= scratch->length || size == 0)
        return 0;
    size = MIN(size, scratch->length - offset);
    if (scratch->descriptor >= 0)
        return file_read(scratch->descriptor, offset, buffer, size);
    memcpy(buffer, scratch->memory + offset, size);
    return size;
}

uint64_t scratch_length(const struct scratch *scratch)
{
    return scratch->length;
}

bool scratch_has_moved(const struct scratch *scratch)
{
    return scratch->has_moved;
}
