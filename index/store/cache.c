#include "index/store/cache.h"

#include "parser/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define CACHE_LIMIT_BYTES (INT64_C(8) << 30)
#define INDEX_SUFFIX ".index"
#define DRAFT_PREFIX "draft-"

enum {
    SAMPLE_COUNT = 16,
    SAMPLE_BYTES = 4096,
    /* A published index is given this time of change, so any later write to it shows. */
    SEALED_MTIME = 1000000000
};

static uint64_t hash_file(const char *path, uint64_t hash, uint64_t *total_bytes)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0)
        return hash;
    if (fstat(descriptor, &status) == 0) {
        const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino,
                                 status.st_size,         status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                 status.st_ctim.tv_nsec};
        hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
        *total_bytes += (uint64_t)status.st_size;
        off_t step = MAX((status.st_size - SAMPLE_BYTES) / SAMPLE_COUNT, SAMPLE_BYTES);
        for (off_t offset = 0; offset < status.st_size; offset += step) {
            uint8_t sample[SAMPLE_BYTES];
            ssize_t size = pread(descriptor, sample, sizeof sample, offset);
            hash = XXH3_64bits_withSeed(sample, (size_t)MAX(size, 0), hash);
        }
    }
    close(descriptor);
    return hash;
}

bool cache_key_read(struct cache_key *key, const char *operand, GError **error)
{
    *key = (struct cache_key){0};
    g_autoptr(GPtrArray) files = input_list_files(operand, error);
    if (!files)
        return false;
    g_autofree char *path = files->len > 0 ? realpath(operand, NULL) : NULL;
    if (!path)
        return true;
    uint64_t hash = 0;
    for (unsigned i = 0; i < files->len; i++)
        hash = hash_file(files->pdata[i], hash, &key->trace_bytes);
    key->name = g_strdup_printf("%016" PRIx64 INDEX_SUFFIX, XXH3_64bits(path, strlen(path)));
    key->fingerprint = g_strdup_printf("%016" PRIx64 " " PACKAGE_VERSION, hash);
    return true;
}

void cache_key_clear(struct cache_key *key)
{
    g_clear_pointer(&key->name, g_free);
    g_clear_pointer(&key->fingerprint, g_free);
}

/* The folder itself if `name` is NULL. */
static char *cache_path(const char *name)
{
    return g_build_filename(g_get_user_cache_dir(), "tine", name, NULL);
}

/* The time of access says which index was used last. */
static void stamp(const char *path)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_sec = SEALED_MTIME}};
    utimensat(AT_FDCWD, path, times, 0);
}

struct store *cache_open(const struct cache_key *key)
{
    g_autofree char *path = key->name ? cache_path(key->name) : NULL;
    struct stat status;
    if (!path || lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_uid != geteuid() || status.st_mtime != SEALED_MTIME)
        return NULL;
    stamp(path);
    return store_open(path, key->fingerprint);
}

void cache_remove(const struct cache_key *key)
{
    g_autofree char *path = key->name ? cache_path(key->name) : NULL;
    if (path)
        unlink(path);
}

struct entry {
    char *path;
    struct stat status;
};

static void entry_clear(struct entry *entry)
{
    g_free(entry->path);
}

static int compare_latest_first(gconstpointer left, gconstpointer right)
{
    const struct timespec *one = &((const struct entry *)left)->status.st_atim;
    const struct timespec *other = &((const struct entry *)right)->status.st_atim;
    if (one->tv_sec != other->tv_sec)
        return one->tv_sec < other->tv_sec ? 1 : -1;
    return (one->tv_nsec < other->tv_nsec) - (one->tv_nsec > other->tv_nsec);
}

static void remove_if_abandoned(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlink(path);
    close(descriptor);
}

/* Whoever has an evicted index open goes on reading it. The latest always stays. */
static void sweep(void)
{
    g_autofree char *folder_path = cache_path(NULL);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    g_array_set_clear_func(entries, (GDestroyNotify)entry_clear);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = cache_path(name);
        struct entry entry;
        if (g_str_has_prefix(name, DRAFT_PREFIX)) {
            remove_if_abandoned(path);
        } else if (g_str_has_suffix(name, INDEX_SUFFIX) && lstat(path, &entry.status) == 0) {
            entry.path = g_steal_pointer(&path);
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, compare_latest_first);
    int64_t total = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        total += entry->status.st_size;
        if (i > 0 && total > CACHE_LIMIT_BYTES)
            unlink(entry->path);
    }
}

bool cache_draft_begin(struct cache_draft *draft)
{
    g_autofree char *folder = cache_path(NULL);
    g_autofree char *path = cache_path(DRAFT_PREFIX "XXXXXX");
    if (g_mkdir_with_parents(folder, S_IRWXU) != 0)
        return false;
    draft->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (draft->descriptor < 0)
        return false;
    flock(draft->descriptor, LOCK_EX);
    draft->path = g_steal_pointer(&path);
    return true;
}

void cache_draft_publish(struct cache_draft *draft, const struct cache_key *key)
{
    g_autofree char *path = cache_path(key->name);
    stamp(draft->path);
    /* Renaming over a file makes ext4 write the new one out first, which a cache does not need. */
    unlink(path);
    if (rename(draft->path, path) == 0) {
        close(draft->descriptor);
        g_clear_pointer(&draft->path, g_free);
    }
    sweep();
}

void cache_draft_clear(struct cache_draft *draft)
{
    if (!draft->path)
        return;
    unlink(draft->path);
    close(draft->descriptor);
    g_clear_pointer(&draft->path, g_free);
}
