#include "index/store/scratch_files.h"

#include "parser/scratch.h"

#include <fcntl.h>

struct scratch_file {
    sqlite3_file file;
    struct scratch *scratch;
};

static sqlite3_vfs *system_vfs;

static struct scratch *scratch_of(sqlite3_file *file)
{
    return ((struct scratch_file *)file)->scratch;
}

static int close_file(sqlite3_file *file)
{
    scratch_free(scratch_of(file));
    return SQLITE_OK;
}

/* SQLite counts on zeros after a short read. */
static int read_file(sqlite3_file *file, void *buffer, int size, sqlite3_int64 offset)
{
    size_t got = scratch_read(scratch_of(file), (uint64_t)offset, buffer, (size_t)size);
    if (got == (size_t)size)
        return SQLITE_OK;
    memset((char *)buffer + got, 0, (size_t)size - got);
    return (uint64_t)offset + got < scratch_length(scratch_of(file)) ? SQLITE_IOERR_READ
                                                                     : SQLITE_IOERR_SHORT_READ;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    return scratch_write(scratch_of(file), (uint64_t)offset, bytes, (size_t)size) ? SQLITE_OK
                                                                                  : SQLITE_FULL;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 length)
{
    scratch_truncate(scratch_of(file), (uint64_t)length);
    return SQLITE_OK;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *length)
{
    *length = (sqlite3_int64)scratch_length(scratch_of(file));
    return SQLITE_OK;
}

/* There is nobody to lock out, and nothing that has to survive a crash. */
static int do_nothing(sqlite3_file *file G_GNUC_UNUSED, int how G_GNUC_UNUSED)
{
    return SQLITE_OK;
}

static int find_no_lock(sqlite3_file *file G_GNUC_UNUSED, int *is_locked)
{
    *is_locked = false;
    return SQLITE_OK;
}

static int know_no_control(sqlite3_file *file G_GNUC_UNUSED, int control G_GNUC_UNUSED,
                           void *argument G_GNUC_UNUSED)
{
    return SQLITE_NOTFOUND;
}

static int leave_default(sqlite3_file *file G_GNUC_UNUSED)
{
    return 0;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
                     int *flags_given)
{
    static const sqlite3_io_methods methods = {.iVersion = 1,
                                               .xClose = close_file,
                                               .xRead = read_file,
                                               .xWrite = write_file,
                                               .xTruncate = truncate_file,
                                               .xSync = do_nothing,
                                               .xFileSize = measure_file,
                                               .xLock = do_nothing,
                                               .xUnlock = do_nothing,
                                               .xCheckReservedLock = find_no_lock,
                                               .xFileControl = know_no_control,
                                               .xSectorSize = leave_default,
                                               .xDeviceCharacteristics = leave_default};
    if (path && strcmp(vfs->zName, DRAFT_VFS) != 0)
        return system_vfs->xOpen(system_vfs, path, file, flags, flags_given);
    file->pMethods = NULL;
    int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (path && descriptor < 0)
        return SQLITE_CANTOPEN;
    *(struct scratch_file *)file = (struct scratch_file){{&methods}, scratch_new(descriptor)};
    if (flags_given)
        *flags_given = flags;
    return SQLITE_OK;
}

static void register_vfs(sqlite3_vfs *vfs, const char *name, bool is_default)
{
    *vfs = *system_vfs;
    vfs->zName = name;
    vfs->szOsFile = MAX(vfs->szOsFile, (int)sizeof(struct scratch_file));
    vfs->xOpen = open_file;
    sqlite3_vfs_register(vfs, is_default);
}

void scratch_files_install(void)
{
    static sqlite3_vfs usual, draft;
    static gsize is_installed;
    if (!g_once_init_enter(&is_installed))
        return;
    system_vfs = sqlite3_vfs_find(NULL);
    register_vfs(&usual, "tine", true);
    register_vfs(&draft, DRAFT_VFS, false);
    g_once_init_leave(&is_installed, true);
}

bool scratch_files_has_moved(sqlite3 *database)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return scratch_has_moved(scratch_of(file));
}
