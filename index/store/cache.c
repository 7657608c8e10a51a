#include "index/store/cache.h"

#include "index/workers.h"
#include "parser/input.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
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
    SHARED_TRACE_BYTES = 32 << 20,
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
    key->path = files->len > 0 ? realpath(operand, NULL) : NULL;
    if (!key->path)
        return true;
    uint64_t hash = 0;
    for (unsigned i = 0; i < files->len; i++)
        hash = hash_file(files->pdata[i], hash, &key->trace_bytes);
    key->name =
        g_strdup_printf("%016" PRIx64 INDEX_SUFFIX, XXH3_64bits(key->path, strlen(key->path)));
    key->fingerprint = g_strdup_printf("%016" PRIx64 " " PACKAGE_VERSION, hash);
    return true;
}

void cache_key_clear(struct cache_key *key)
{
    g_clear_pointer(&key->path, free);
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

static struct store *open_index(const char *path, const struct cache_key *key)
{
    struct stat status;
    if (!key->name || lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_uid != geteuid() || status.st_mtime != SEALED_MTIME)
        return NULL;
    return store_open(path, key->fingerprint);
}

struct store *cache_open(const struct cache_key *key)
{
    g_autofree char *path = cache_path(key->name);
    struct store *store = open_index(path, key);
    if (store)
        stamp(path);
    return store;
}

void cache_share(const struct cache_key *key, struct store *store)
{
    g_autofree char *path = cache_path(key->name);
    for (unsigned i = 1; key->trace_bytes >= SHARED_TRACE_BYTES && i < worker_count(); i++)
        store_add_twin(store, path, key->fingerprint);
}

void cache_remove(const struct cache_key *key)
{
    g_autofree char *path = key->name ? cache_path(key->name) : NULL;
    if (path)
        unlink(path);
}

static void entry_clear(struct cache_entry *entry)
{
    g_free(entry->path);
}

static int compare_latest_first(gconstpointer left, gconstpointer right)
{
    const struct timespec *one = &((const struct cache_entry *)left)->used;
    const struct timespec *other = &((const struct cache_entry *)right)->used;
    if (one->tv_sec != other->tv_sec)
        return one->tv_sec < other->tv_sec ? 1 : -1;
    return (one->tv_nsec < other->tv_nsec) - (one->tv_nsec > other->tv_nsec);
}

static GArray *list_files(const char *pattern)
{
    g_autofree char *folder_path = cache_path(NULL);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    GArray *entries = g_array_new(false, false, sizeof(struct cache_entry));
    g_array_set_clear_func(entries, (GDestroyNotify)entry_clear);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = cache_path(name);
        struct stat status;
        if (fnmatch(pattern, name, 0) != 0 || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        struct cache_entry entry = {g_steal_pointer(&path), status.st_size, status.st_atim};
        g_array_append_val(entries, entry);
    }
    return entries;
}

GArray *cache_list(void)
{
    GArray *entries = list_files("*" INDEX_SUFFIX);
    g_array_sort(entries, compare_latest_first);
    return entries;
}

char *cache_entry_trace(const struct cache_entry *entry, bool *is_current)
{
    char *trace = store_read_trace(entry->path);
    g_auto(CacheKey) key = {0};
    struct store *store =
        trace && cache_key_read(&key, trace, NULL) ? open_index(entry->path, &key) : NULL;
    *is_current = store != NULL;
    g_clear_pointer(&store, store_close);
    /* To be listed is not to be used. */
    utimensat(AT_FDCWD, entry->path, (struct timespec[]){entry->used, {.tv_nsec = UTIME_OMIT}}, 0);
    return trace;
}

static void remove_abandoned_drafts(void)
{
    g_autoptr(GArray) drafts = list_files(DRAFT_PREFIX "*");
    for (unsigned i = 0; i < drafts->len; i++) {
        const char *path = g_array_index(drafts, struct cache_entry, i).path;
        int descriptor = open(path, O_RDWR | O_CLOEXEC); /* NFS locks only for writers */
        if (descriptor < 0)
            continue;
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
            unlink(path);
        close(descriptor);
    }
}

bool cache_clear(const GArray *entries, GError **error)
{
    remove_abandoned_drafts();
    for (unsigned i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, struct cache_entry, i).path;
        if (unlink(path) != 0 && errno != ENOENT)
            return fail(error, TINE_ERROR_FAILED, "cannot remove %s: %s", path, g_strerror(errno));
    }
    return true;
}

/* Whoever has an evicted index open goes on reading it. The latest always stays. */
static void evict(void)
{
    g_autoptr(GArray) entries = cache_list();
    int64_t total = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const struct cache_entry *entry = &g_array_index(entries, struct cache_entry, i);
        total += entry->bytes;
        if (i > 0 && total > CACHE_LIMIT_BYTES)
            unlink(entry->path);
    }
}

static bool make_private_folder(void)
{
    g_autofree char *folder = cache_path(NULL);
    struct stat status;
    if (g_mkdir_with_parents(folder, S_IRWXU) != 0 || stat(folder, &status) != 0)
        return false;
    if (status.st_uid == geteuid() && status.st_mode & (S_IRWXG | S_IRWXO))
        chmod(folder, status.st_mode & S_IRWXU);
    return true;
}

bool cache_draft_begin(struct cache_draft *draft)
{
    if (!make_private_folder())
        return false;
    remove_abandoned_drafts();
    /* Until it is locked, another process can take a new draft for abandoned. */
    for (;;) {
        g_autofree char *path = cache_path(DRAFT_PREFIX "XXXXXX");
        draft->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (draft->descriptor < 0)
            return false;
        flock(draft->descriptor, LOCK_EX);
        if (access(path, F_OK) == 0 || errno != ENOENT) {
            draft->path = g_steal_pointer(&path);
            return true;
        }
        close(draft->descriptor);
    }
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
    evict();
}

void cache_draft_clear(struct cache_draft *draft)
{
    if (!draft->path)
        return;
    unlink(draft->path);
    close(draft->descriptor);
    g_clear_pointer(&draft->path, g_free);
}
