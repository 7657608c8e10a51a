#include "parser/local/linux.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_FILES "/proc/self/fd"

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    /* With more, large arrays would grow within the heap and leave holes in it. */
    HUGE_HEAP_BYTES = 64 << 20
};

static char *path_in_proc(pid_t pid, const char *name)
{
    return g_strdup_printf("/proc/%d/%s", (int)pid, name);
}

static GStrv read_strings(pid_t pid, const char *name)
{
    g_autofree char *path = path_in_proc(pid, name);
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        return NULL;
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    for (const char *string = bytes; string < bytes + length; string += strlen(string) + 1)
        g_strv_builder_add(strings, string);
    return g_strv_builder_end(strings);
}

static int compare_pids(gconstpointer left, gconstpointer right)
{
    return *(const pid_t *)left - *(const pid_t *)right;
}

GArray *list_processes(void)
{
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    gint64 number;
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_ascii_string_to_signed(name, 10, 1, INT32_MAX, &number, NULL))
            g_array_append_val(pids, (pid_t){(pid_t)number});
    g_array_sort(pids, compare_pids);
    return pids;
}

GStrv process_words(pid_t pid)
{
    return read_strings(pid, "cmdline");
}

char *process_variable(pid_t pid, const char *name)
{
    g_auto(GStrv) environment = read_strings(pid, "environ");
    return environment ? g_strdup(g_environ_getenv(environment, name)) : NULL;
}

bool process_maps(pid_t pid, const char *library)
{
    g_auto(GStrv) maps = read_strings(pid, "maps");
    return maps && maps[0] && strstr(maps[0], library);
}

/* The state follows the command's name, which is in brackets and may hold any character. */
bool process_is_zombie(pid_t pid)
{
    g_auto(GStrv) status = read_strings(pid, "stat");
    const char *bracket = status && status[0] ? strrchr(status[0], ')') : NULL;
    return bracket && g_str_has_prefix(bracket, ") Z");
}

static bool is_file(const char *path, const struct stat *wanted)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

/* The link shows the path within the process's own mounts, where ours may hold another file. */
static char *written_file(pid_t pid, const char *link)
{
    struct stat mode;
    struct stat file;
    if (lstat(link, &mode) != 0 || !(mode.st_mode & S_IWUSR) || stat(link, &file) != 0 ||
        !S_ISREG(file.st_mode))
        return NULL;
    g_autofree char *path = g_file_read_link(link, NULL);
    if (!path || is_file(path, &file))
        return g_steal_pointer(&path);
    g_autofree char *root = path_in_proc(pid, "root");
    g_autofree char *inside = g_build_filename(root, path, NULL);
    return is_file(inside, &file) ? g_steal_pointer(&inside) : NULL;
}

GPtrArray *process_written_files(pid_t pid, GError **error)
{
    g_autofree char *path = path_in_proc(pid, "fd");
    g_autoptr(GError) problem = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &problem);
    if (!folder) {
        fail(error, TINE_ERROR_FAILED, "process %d: %s", (int)pid,
             problem->code == G_FILE_ERROR_NOENT
                 ? "there is none with that id; tine alone lists the JVMs that are recording"
                 : "it is another user's; run tine as that user, or as root");
        return NULL;
    }
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *link = g_build_filename(path, name, NULL);
        g_autofree char *file = written_file(pid, link);
        if (file && !g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL))
            g_ptr_array_add(files, g_steal_pointer(&file));
    }
    return files;
}

int nameless_file_open(const char *folder, mode_t mode)
{
    return access(OWN_FILES, X_OK) == 0 ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode) : -1;
}

bool nameless_file_name(int descriptor, const char *path)
{
    g_autofree char *link = g_strdup_printf(OWN_FILES "/%d", descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

void prefer_huge_pages(void *memory, size_t size)
{
    size_t lead = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (size >= lead + HUGE_PAGE_BYTES)
        madvise((char *)memory + lead, size - lead, MADV_HUGEPAGE);
}

#ifdef __GLIBC__
/* Advice holds for addresses, so the heap is grown first. No memory is taken until it is used. */
static void grow_heap_in_huge_pages(void)
{
    static void *lead; /* keeps malloc() from what lies before the first huge page */
    if (lead)
        return;
    mallopt(M_MMAP_MAX, 0);
    void *heap = g_try_malloc(HUGE_HEAP_BYTES);
    mallopt(M_MMAP_MAX, INT32_MAX);
    if (!heap)
        return;
    prefer_huge_pages(heap, HUGE_HEAP_BYTES);
    lead = g_realloc(heap, -(uintptr_t)heap % HUGE_PAGE_BYTES + 1);
}
#endif

/* Blocks come and go by the thousand. Handing each back to the system costs a fault per page. */
void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, HUGE_HEAP_BYTES + (32 << 20));
    /* Blobs that one thread loads another frees, so each further arena would grow to hold them. */
    mallopt(M_ARENA_MAX, 1);
    grow_heap_in_huge_pages();
#endif
}
