#include "parser/live/listing.h"

#include "parser/live/process.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    REMEMBERED_HEADS = 64
};

struct file {
    char *path;
    struct stat status;
};

/* A file that is done with. */
struct old_file {
    struct stat status;
    struct sample head;
    bool is_listed;
};

struct listing {
    char *operand, *folder;
    bool takes_all;      /* otherwise only the operand's series */
    bool is_first;       /* nothing has been listed yet */
    GArray *folders;     /* struct file, as they were when last listed */
    int64_t changed_at;  /* when one of those was last seen to change */
    GHashTable *old;     /* struct old_file */
    GQueue recent_heads; /* struct sample, of files that may have been copied */
};

static const char *const compressed_suffixes[] = {".gz", ".zst", ".xz", ".bz2", ".lz4", ".zip"};

static bool drop_suffix(const char *path, size_t *length, const char *suffix)
{
    size_t size = strlen(suffix);
    bool has_it = *length > size && memcmp(path + *length - size, suffix, size) == 0;
    *length -= has_it ? size : 0;
    return has_it;
}

static bool drop_compression(const char *path, size_t *length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressed_suffixes); i++)
        if (drop_suffix(path, length, compressed_suffixes[i]))
            return true;
    return false;
}

/* The ".3" of a ring, or the "-20270102" of logrotate. */
static bool drop_number(const char *path, size_t *length)
{
    size_t start = *length;
    while (start > 0 && g_ascii_isdigit(path[start - 1]))
        start--;
    bool has_it = start < *length && start > 1 && strchr(".-", path[start - 1]);
    *length = has_it ? start - 1 : *length;
    return has_it;
}

bool path_is_rotated(const char *path)
{
    size_t length = strlen(path);
    drop_compression(path, &length);
    return drop_number(path, &length);
}

static size_t stem_length(const char *path)
{
    size_t length = strlen(path);
    drop_suffix(path, &length, ".current");
    drop_number(path, &length);
    return length;
}

/* `other` may have a number where `one` has none, even if that ends in a number of its own. */
static bool continues_series(const char *one, const char *other)
{
    size_t stem = stem_length(other);
    bool has_place = g_str_has_suffix(one, ".current");
    return strcmp(one, other) == 0 ||
           ((has_place ? stem_length(one) : strlen(one)) == stem && memcmp(one, other, stem) == 0);
}

bool paths_are_of_one_series(const char *one, const char *other)
{
    size_t stem = stem_length(one);
    return stem == stem_length(other) && memcmp(one, other, stem) == 0;
}

int64_t path_repository_pid(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return repository_pid(folder);
}

static void file_clear(struct file *file)
{
    g_free(file->path);
}

static GArray *files_new(void)
{
    GArray *files = g_array_new(false, false, sizeof(struct file));
    g_array_set_clear_func(files, (GDestroyNotify)file_clear);
    return files;
}

static unsigned hash_old(gconstpointer old)
{
    return (unsigned)((const struct old_file *)old)->status.st_ino;
}

static gboolean equal_old(gconstpointer one, gconstpointer other)
{
    return is_same_file(&((const struct old_file *)one)->status,
                        &((const struct old_file *)other)->status);
}

struct listing *listing_new(const char *operand, bool is_folder)
{
    struct listing *listing = g_new(struct listing, 1);
    const char *slash = strrchr(operand, '/');
    *listing = (struct listing){
        .operand = g_strdup(operand),
        .folder = is_folder ? g_strconcat(operand, g_str_has_suffix(operand, "/") ? "" : "/", NULL)
                            : g_strndup(operand, slash ? (size_t)(slash + 1 - operand) : 0),
        .takes_all = is_folder || path_repository_pid(operand),
        .is_first = true,
        .changed_at = g_get_monotonic_time(),
        .folders = files_new(),
        .old = g_hash_table_new_full(hash_old, equal_old, g_free, NULL)};
    return listing;
}

void listing_free(struct listing *listing)
{
    g_queue_clear_full(&listing->recent_heads, g_free);
    g_hash_table_unref(listing->old);
    g_array_unref(listing->folders);
    g_free(listing->folder);
    g_free(listing->operand);
    g_free(listing);
}

bool listing_may_have_news(struct listing *listing, int64_t now)
{
    for (unsigned i = 0; i < listing->folders->len; i++) {
        const struct file *known = &g_array_index(listing->folders, struct file, i);
        struct stat status;
        if (stat(known->path, &status) != 0 || !has_same_mtime(&status, &known->status))
            listing->changed_at = now;
    }
    return now - listing->changed_at <= MTIME_GRAIN;
}

bool listing_is_gone(const struct listing *listing)
{
    return g_array_index(listing->folders, struct file, 0).status.st_nlink == 0;
}

/* `prefix` is empty or ends with a slash. Links to folders could loop, and are passed over. */
static void list_folder(struct listing *listing, const char *prefix, GArray *files)
{
    struct file folder = {.path = g_strdup(*prefix ? prefix : ".")};
    stat(folder.path, &folder.status);
    g_array_append_val(listing->folders, folder);
    g_autoptr(GDir) entries = g_dir_open(folder.path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_strconcat(prefix, name, NULL);
        struct file file;
        if ((!listing->takes_all && !continues_series(listing->operand, path)) ||
            stat(path, &file.status) != 0)
            continue;
        if (S_ISREG(file.status.st_mode)) {
            file.path = g_steal_pointer(&path);
            g_array_append_val(files, file);
        } else if (listing->takes_all && S_ISDIR(file.status.st_mode) &&
                   !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            g_autofree char *inner = g_strconcat(path, "/", NULL);
            list_folder(listing, inner, files);
        }
    }
}

/* The names of chunks are in order. Those of a ring are not, and its live file comes last. */
static int compare_files(gconstpointer left, gconstpointer right)
{
    const struct file *one = left;
    const struct file *other = right;
    int order = path_is_rotated(other->path) - path_is_rotated(one->path);
    if (order == 0 && path_is_rotated(one->path)) {
        const struct timespec *first = &one->status.st_mtim;
        const struct timespec *second = &other->status.st_mtim;
        order = (first->tv_sec > second->tv_sec) - (first->tv_sec < second->tv_sec);
        order = order ? order : (int)(first->tv_nsec - second->tv_nsec);
    }
    return order ? order : strcmp(one->path, other->path);
}

static GArray *list_files(struct listing *listing)
{
    GArray *files = files_new();
    g_array_set_size(listing->folders, 0);
    list_folder(listing, listing->folder, files);
    g_array_sort(files, compare_files);
    return files;
}

GPtrArray *listing_find_all(struct listing *listing)
{
    g_autoptr(GArray) files = list_files(listing);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < files->len; i++)
        g_ptr_array_add(paths, g_strdup(g_array_index(files, struct file, i).path));
    return paths;
}

static struct sample read_head(const char *path)
{
    struct sample head = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        ssize_t length = read(descriptor, head.bytes, sizeof head.bytes);
        head.length = (size_t)MAX(length, 0);
        close(descriptor);
    }
    return head;
}

static bool heads_agree(const struct sample *one, const struct sample *other)
{
    size_t length = MIN(one->length, other->length);
    return length > 0 && memcmp(one->bytes, other->bytes, length) == 0;
}

static void add_old(struct listing *listing, const struct stat *status, const struct sample *head)
{
    struct old_file *old = g_new(struct old_file, 1);
    *old = (struct old_file){*status, *head, .is_listed = true};
    g_hash_table_add(listing->old, old);
}

static bool is_old(struct listing *listing, const struct file *file)
{
    struct old_file *old =
        g_hash_table_lookup(listing->old, &(struct old_file){.status = file->status});
    if (!old)
        return false;
    if (old->status.st_size != file->status.st_size ||
        !has_same_mtime(&old->status, &file->status)) {
        struct sample head = read_head(file->path);
        if (!heads_agree(&head, &old->head))
            return false;
    }
    old->status = file->status;
    old->is_listed = true;
    return true;
}

static bool is_open(const GPtrArray *tails, const struct file *file)
{
    for (unsigned i = 0; i < tails->len; i++)
        if (is_same_file(&((const struct tail *)tails->pdata[i])->status, &file->status))
            return true;
    return false;
}

/* A rotated file that turns up later repeats what has been read, unless the ring outran us. */
static bool is_copy(const struct listing *listing, const GPtrArray *tails, const struct file *file,
                    const struct sample *head)
{
    size_t length = strlen(file->path);
    bool is_copied = drop_compression(file->path, &length);
    for (unsigned i = 0; i < tails->len; i++)
        is_copied |= heads_agree(head, &((const struct tail *)tails->pdata[i])->head);
    for (const GList *link = listing->recent_heads.head; link; link = link->next)
        is_copied |= heads_agree(head, link->data);
    return is_copied;
}

/* What lies beside a file that was named is the past, but for a repository's later chunks. */
static bool is_past(const struct listing *listing, const char *path)
{
    if (g_str_has_prefix(listing->folder, listing->operand))
        return false;
    return listing->takes_all ? strcmp(path, listing->operand) < 0
                              : strcmp(path, listing->operand) != 0;
}

static bool is_new(struct listing *listing, const GPtrArray *tails, const struct file *file)
{
    if (is_open(tails, file) || is_old(listing, file))
        return false;
    if (listing->is_first
            ? !is_past(listing, file->path)
            : !path_is_rotated(file->path) || strcmp(file->path, listing->operand) == 0)
        return true;
    struct sample head = read_head(file->path);
    if (!listing->is_first && !is_copy(listing, tails, file, &head))
        return head.length > 0;
    add_old(listing, &file->status, &head);
    return false;
}

static gboolean is_unlisted(gpointer key, G_GNUC_UNUSED gpointer value,
                            G_GNUC_UNUSED gpointer unused)
{
    struct old_file *old = key;
    bool was_listed = old->is_listed;
    old->is_listed = false;
    return !was_listed;
}

GPtrArray *listing_find_new(struct listing *listing, const GPtrArray *tails)
{
    g_autoptr(GArray) files = list_files(listing);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < files->len; i++)
        if (is_new(listing, tails, &g_array_index(files, struct file, i)))
            g_ptr_array_add(paths, g_strdup(g_array_index(files, struct file, i).path));
    g_hash_table_foreach_remove(listing->old, is_unlisted, NULL);
    listing->is_first = false;
    return paths;
}

void listing_retire(struct listing *listing, const struct tail *tail, bool is_emptied)
{
    if (!is_emptied)
        add_old(listing, &tail->status, &tail->head);
    g_queue_push_head(&listing->recent_heads, g_memdup2(&tail->head, sizeof tail->head));
    if (listing->recent_heads.length > REMEMBERED_HEADS)
        g_free(g_queue_pop_tail(&listing->recent_heads));
}
