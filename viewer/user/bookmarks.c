#include "viewer/user/bookmarks.h"

#include "index/mistake.h"
#include "viewer/user/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FOLDER "bookmarks"
#define KIND "tine-bookmark"
#define VIEW_STATE_PREFIX VIEW_STATE "."

enum {
    LONGEST_STEM = 160
};

const char *const bookmark_key_names[BOOKMARK_KEYS] = {
    [BOOKMARK_NAME] = "name",     [BOOKMARK_NOTE] = "note", [BOOKMARK_FILTER] = "filter",
    [BOOKMARK_EVENTS] = "events", [BOOKMARK_FROM] = "from", [BOOKMARK_TO] = "to",
    [BOOKMARK_VIEW] = "view",     [BOOKMARK_SQL] = "sql"};

struct bookmark *bookmark_new(const char *name)
{
    struct bookmark *bookmark = g_new0(struct bookmark, 1);
    bookmark->view_state = g_key_file_new();
    bookmark_set(bookmark, BOOKMARK_NAME, name);
    return bookmark;
}

void bookmark_free(struct bookmark *bookmark)
{
    for (enum bookmark_key key = 0; key < BOOKMARK_KEYS; key++)
        g_free(bookmark->values[key]);
    g_key_file_unref(bookmark->view_state);
    g_free(bookmark->path);
    g_free(bookmark);
}

void bookmark_set(struct bookmark *bookmark, enum bookmark_key key, const char *value)
{
    g_autofree char *copy = g_strstrip(g_strdup(value ? value : ""));
    g_free(bookmark->values[key]);
    bookmark->values[key] = *copy ? g_steal_pointer(&copy) : NULL;
}

const char *bookmark_view(const struct bookmark *bookmark)
{
    if (bookmark->values[BOOKMARK_VIEW])
        return bookmark->values[BOOKMARK_VIEW];
    return bookmark->values[BOOKMARK_SQL] ? "query" : "events";
}

static void copy_state(GKeyFile *to, GKeyFile *from)
{
    static const char *const cursor_keys[] = {"at",       "event",   "line",   "row",   "group-row",
                                              "column",   "feedlet", "pool",   "gauge", "jvm",
                                              "own-from", "own-to",  "run",    "table", "key",
                                              "name",     "bar",     "object", NULL};
    g_auto(GStrv) keys = g_key_file_get_keys(from, VIEW_STATE, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *value = g_key_file_get_value(from, VIEW_STATE, *key, NULL);
        if (!g_strv_contains(cursor_keys, *key))
            g_key_file_set_value(to, VIEW_STATE, *key, value);
    }
}

/* The Query view's text is kept apart from the rest, where it needs no escapes. */
void bookmark_take_view_state(struct bookmark *bookmark, GKeyFile *state)
{
    const char *key = bookmark_key_names[BOOKMARK_SQL];
    g_autofree char *query = g_key_file_get_string(state, VIEW_STATE, key, NULL);
    bookmark_set(bookmark, BOOKMARK_SQL, query);
    copy_state(bookmark->view_state, state);
    g_key_file_remove_key(bookmark->view_state, VIEW_STATE, key, NULL);
}

GKeyFile *bookmark_view_state(const struct bookmark *bookmark)
{
    GKeyFile *state = g_key_file_new();
    copy_state(state, bookmark->view_state);
    if (bookmark->values[BOOKMARK_SQL])
        g_key_file_set_string(state, VIEW_STATE, bookmark_key_names[BOOKMARK_SQL],
                              bookmark->values[BOOKMARK_SQL]);
    return state;
}

char *bookmark_summary(const struct bookmark *bookmark)
{
    GString *line = g_string_new(bookmark->values[BOOKMARK_NOTE]);
    g_string_append_printf(line, "%s[%s]", line->len > 0 ? "  " : "", bookmark_view(bookmark));
    static const char *const telling_keys[] = {"type", "report", "kind", "pane", "list"};
    for (size_t i = 0; i < G_N_ELEMENTS(telling_keys); i++) {
        g_autofree char *value =
            g_key_file_get_string(bookmark->view_state, VIEW_STATE, telling_keys[i], NULL);
        if (value)
            g_string_append_printf(line, " %s", value);
    }
    for (enum bookmark_key key = BOOKMARK_FILTER; key < BOOKMARK_KEYS; key++) {
        bool needs_label = key != BOOKMARK_FILTER && key != BOOKMARK_SQL;
        if (bookmark->values[key] && key != BOOKMARK_VIEW)
            g_string_append_printf(line, " %s%s%s", needs_label ? bookmark_key_names[key] : "",
                                   needs_label ? " " : "", bookmark->values[key]);
    }
    return g_strdelimit(g_string_free(line, false), "\n\t", ' ');
}

/* The key's name within the view's state, or NULL if it is no part of that. */
static const char *view_state_key(const char *key)
{
    if (!key || !g_str_has_prefix(key, VIEW_STATE_PREFIX))
        return NULL;
    key += strlen(VIEW_STATE_PREFIX);
    return *key && !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.")] ? key : NULL;
}

static bool check_keys(const GArray *document, const char *path, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < document->len; i++) {
        char *key = document_entry(document, i)->key;
        if (key && !g_hash_table_add(seen, key))
            return fail(error, TINE_ERROR_FAILED, "%s: \"%s\" is given twice; keep one", path, key);
    }
    return document_get(document, bookmark_key_names[BOOKMARK_NAME]) ||
           fail(error, TINE_ERROR_FAILED, "%s: the line \"name: ...\" is missing", path);
}

struct bookmark *bookmark_read(const char *path, GError **error)
{
    g_autoptr(GArray) document = document_read(path, KIND, error);
    if (!document || !check_keys(document, path, error))
        return NULL;
    struct bookmark *bookmark = bookmark_new(NULL);
    bookmark->path = g_strdup(path);
    for (enum bookmark_key key = 0; key < BOOKMARK_KEYS; key++)
        bookmark_set(bookmark, key, document_get(document, bookmark_key_names[key]));
    for (unsigned i = 0; i < document->len; i++) {
        const struct document_entry *entry = document_entry(document, i);
        if (view_state_key(entry->key))
            g_key_file_set_value(bookmark->view_state, VIEW_STATE, view_state_key(entry->key),
                                 entry->value);
    }
    return bookmark;
}

/* A file name that no shell or file system minds. Copies after the first get a number. */
static char *path_for(const char *name, unsigned copy)
{
    g_autoptr(GString) stem = g_string_new(NULL);
    for (const char *at = name; *at && stem->len < LONGEST_STEM; at++) {
        if (g_ascii_isalnum(*at) || *at == '_' || (at > name && (*at == '-' || *at == '.')))
            g_string_append_c(stem, *at);
        else
            g_string_append_printf(stem, at > name && *at == ' ' ? "-" : "%%%02X", (guchar)*at);
    }
    if (copy > 1)
        g_string_append_printf(stem, ".%u", copy);
    g_autofree char *folder = user_folder(FOLDER);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, stem->str, BOOKMARK_SUFFIX, NULL);
}

/* Among bookmarks of one name, the one in that name's own file comes first. */
static int compare_bookmarks(gconstpointer left, gconstpointer right)
{
    const struct bookmark *one = *(struct bookmark *const *)left;
    const struct bookmark *other = *(struct bookmark *const *)right;
    int order = g_ascii_strcasecmp(one->values[BOOKMARK_NAME], other->values[BOOKMARK_NAME]);
    order = order ? order : strcmp(one->values[BOOKMARK_NAME], other->values[BOOKMARK_NAME]);
    if (order)
        return order;
    g_autofree char *own = path_for(one->values[BOOKMARK_NAME], 1);
    order = g_str_equal(other->path, own) - g_str_equal(one->path, own);
    return order ? order : strcmp(one->path, other->path);
}

GPtrArray *bookmarks_list(GPtrArray *problems)
{
    GPtrArray *bookmarks = g_ptr_array_new_with_free_func((GDestroyNotify)bookmark_free);
    g_autofree char *folder = user_folder(FOLDER);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) files = g_dir_open(folder, 0, &error);
    if (!files && problems && error->code != G_FILE_ERROR_NOENT)
        g_ptr_array_add(problems, g_strdup(error->message));
    for (const char *file; files && (file = g_dir_read_name(files));) {
        /* Hidden files, editors' backups and unfinished writes are no bookmarks. */
        if (*file == '.' || g_str_has_suffix(file, "~") ||
            g_pattern_match_simple("*" BOOKMARK_SUFFIX ".??????", file))
            continue;
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autoptr(GError) cause = NULL;
        struct bookmark *bookmark = bookmark_read(path, &cause);
        if (bookmark)
            g_ptr_array_add(bookmarks, bookmark);
        else if (problems)
            g_ptr_array_add(problems, g_strdup(cause->message));
    }
    g_ptr_array_sort(bookmarks, compare_bookmarks);
    return bookmarks;
}

/* NULL if no bookmark has the name, in which case all names were offered to `nearest`. */
static struct bookmark *take_named(GPtrArray *bookmarks, struct nearest *nearest)
{
    for (unsigned i = 0; i < bookmarks->len; i++) {
        const char *name = ((struct bookmark *)bookmarks->pdata[i])->values[BOOKMARK_NAME];
        if (strcmp(name, nearest->word) == 0)
            return g_ptr_array_steal_index(bookmarks, i);
        nearest_offer(nearest, name);
    }
    return NULL;
}

static struct bookmark *find_quietly(const char *name)
{
    g_autoptr(GPtrArray) bookmarks = bookmarks_list(NULL);
    return take_named(bookmarks, &(struct nearest){.word = name});
}

/* Where a new bookmark of this name goes. Fails if an unreadable file might be that bookmark. */
static char *free_path_for(const char *name, GError **error)
{
    for (unsigned copy = 1;; copy++) {
        g_autofree char *path = path_for(name, copy);
        if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&path);
        g_autoptr(GError) cause = NULL;
        g_autoptr(Bookmark) occupant = bookmark_read(path, &cause);
        if (!occupant) {
            fail(error, TINE_ERROR_FAILED, "%s (the file is left as it is)", cause->message);
            return NULL;
        }
    }
}

struct bookmark *bookmark_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) bookmarks = bookmarks_list(NULL);
    g_autofree char *stripped = g_strstrip(g_strdup(name));
    struct nearest nearest = {.word = stripped};
    struct bookmark *bookmark = take_named(bookmarks, &nearest);
    g_autofree char *unused_path = bookmark ? NULL : free_path_for(stripped, error);
    if (unused_path) {
        g_auto(Mistake) mistake = {0};
        mistake_set(&mistake, 0, 0, "no bookmark is named \"%s\"", name);
        mistake_suggest(&mistake, &nearest);
        fail(error, TINE_ERROR_FAILED, "%s", mistake.message);
    }
    return bookmark;
}

static void fill_document(GArray *document, const struct bookmark *bookmark)
{
    for (unsigned i = document->len; i-- > 0;)
        if (view_state_key(document_entry(document, i)->key))
            g_array_remove_index(document, i);
    for (enum bookmark_key key = 0; key < BOOKMARK_KEYS; key++)
        document_set(document, bookmark_key_names[key], bookmark->values[key]);
    g_auto(GStrv) keys = g_key_file_get_keys(bookmark->view_state, VIEW_STATE, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *name = g_strconcat(VIEW_STATE_PREFIX, *key, NULL);
        g_autofree char *value = g_key_file_get_value(bookmark->view_state, VIEW_STATE, *key, NULL);
        document_add(document, name, value);
    }
}

static struct folder_lock *lock_for_name(const char *name, GError **error)
{
    if (!name || !*name || strpbrk(name, "\r\n")) {
        fail(error, TINE_ERROR_USAGE, "a bookmark's name must be one line that is not blank");
        return NULL;
    }
    g_autofree char *folder = user_folder(FOLDER);
    return folder_lock(folder, error);
}

enum saving bookmark_save(const struct bookmark *bookmark, bool may_replace, GError **error)
{
    const char *name = bookmark->values[BOOKMARK_NAME];
    g_autoptr(FolderLock) lock = lock_for_name(name, error);
    if (!lock)
        return SAVING_FAILED;
    g_autoptr(Bookmark) old = find_quietly(name);
    if (old && !may_replace)
        return SAVING_NAME_TAKEN;
    g_autofree char *path = old ? g_strdup(old->path) : free_path_for(name, error);
    g_autoptr(GArray) document = old ? document_read(path, KIND, error) : document_new(KIND);
    if (!path || !document)
        return SAVING_FAILED;
    fill_document(document, bookmark);
    return document_write(document, path, error) ? SAVING_DONE : SAVING_FAILED;
}

/* Another run may have changed the file since it was listed. */
static GArray *read_again(const struct bookmark *bookmark, GError **error)
{
    g_autoptr(GArray) document = document_read(bookmark->path, KIND, error);
    const char *name = bookmark->values[BOOKMARK_NAME];
    if (!document ||
        g_strcmp0(document_get(document, bookmark_key_names[BOOKMARK_NAME]), name) == 0)
        return g_steal_pointer(&document);
    fail(error, TINE_ERROR_FAILED, "%s no longer holds \"%s\"", bookmark->path, name);
    return NULL;
}

bool bookmark_rename(const struct bookmark *bookmark, const char *name, GError **error)
{
    g_autofree char *stripped = g_strstrip(g_strdup(name));
    g_autoptr(FolderLock) lock = lock_for_name(stripped, error);
    g_autoptr(GArray) document = lock ? read_again(bookmark, error) : NULL;
    if (!document)
        return false;
    g_autoptr(Bookmark) other = find_quietly(stripped);
    if (other)
        return g_str_equal(other->path, bookmark->path) ||
               fail(error, TINE_ERROR_FAILED, "a bookmark is named \"%s\" already", stripped);
    g_autofree char *path = free_path_for(stripped, error);
    document_set(document, bookmark_key_names[BOOKMARK_NAME], stripped);
    return path && document_write(document, bookmark->path, error) &&
           (rename(bookmark->path, path) == 0 ||
            fail(error, TINE_ERROR_FAILED, "%s: %s", path, g_strerror(errno)));
}

bool bookmark_remove(const struct bookmark *bookmark, GError **error)
{
    g_autoptr(FolderLock) lock = lock_for_name(bookmark->values[BOOKMARK_NAME], error);
    g_autoptr(GArray) document = lock ? read_again(bookmark, error) : NULL;
    return document && (unlink(bookmark->path) == 0 || fail(error, TINE_ERROR_FAILED, "%s: %s",
                                                            bookmark->path, g_strerror(errno)));
}
