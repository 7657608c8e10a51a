#include "viewer/user/document.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define INDENT "  "

enum {
    FORMAT_VERSION = 1,
    LARGEST_FILE_BYTES = 4 << 20
};

static void entry_clear(struct document_entry *entry)
{
    g_free(entry->key);
    g_free(entry->value);
}

static GArray *empty_document(void)
{
    GArray *document = g_array_new(false, false, sizeof(struct document_entry));
    g_array_set_clear_func(document, (GDestroyNotify)entry_clear);
    return document;
}

void document_add(GArray *document, const char *key, const char *value)
{
    struct document_entry entry = {g_strdup(key), g_strstrip(g_strdup(value))};
    g_array_append_val(document, entry);
}

GArray *document_new(const char *kind)
{
    GArray *document = empty_document();
    g_autofree char *version = g_strdup_printf("%d", FORMAT_VERSION);
    document_add(document, kind, version);
    return document;
}

static unsigned find_key(const GArray *document, const char *key)
{
    unsigned place = 0;
    while (place < document->len && g_strcmp0(document_entry(document, place)->key, key) != 0)
        place++;
    return place;
}

const char *document_get(const GArray *document, const char *key)
{
    unsigned place = find_key(document, key);
    const char *value = place < document->len ? document_entry(document, place)->value : "";
    return *value ? value : NULL;
}

void document_set(GArray *document, const char *key, const char *value)
{
    unsigned place = find_key(document, key);
    if (place == document->len) {
        if (value)
            document_add(document, key, value);
    } else if (value) {
        g_autofree char *old = document_entry(document, place)->value;
        document_entry(document, place)->value = g_strstrip(g_strdup(value));
    } else {
        g_array_remove_index(document, place);
    }
}

static bool is_indented(const char *line)
{
    return *line == ' ' || *line == '\t';
}

/* Takes the value that starts at `first` on **line, and moves `line` to the last that it fills. */
static char *take_value(const char *first, char ***line)
{
    GString *value = g_string_new(first);
    while ((*line)[1] && (!*(*line)[1] || is_indented((*line)[1]))) {
        const char *next = *++*line;
        size_t indent = *next == '\t' ? 1 : MIN(strspn(next, " "), strlen(INDENT));
        g_string_append(g_string_append_c(value, '\n'), next + indent);
    }
    return g_string_free(value, false);
}

static bool parse_lines(char **lines, const char *path, GArray *document, GError **error)
{
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    for (char **line = lines; *line; line++) {
        if (**line == '#')
            document_add(document, NULL, *line);
        if (**line == '#' || !**line)
            continue;
        const char *colon = strchr(*line, ':');
        if (!colon || is_indented(*line))
            return fail(error, TINE_ERROR_FAILED,
                        "%s: line %td: expected \"key: value\"; indent the lines that continue one",
                        path, line - lines + 1);
        g_autofree char *key = g_strchomp(g_strndup(*line, (size_t)(colon - *line)));
        g_autofree char *value = take_value(colon + 1, &line);
        document_add(document, key, value);
    }
    return true;
}

static bool check_version(const GArray *document, const char *path, const char *kind,
                          GError **error)
{
    const char *text = document_get(document, kind);
    guint64 version;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT, &version, NULL))
        return fail(error, TINE_ERROR_FAILED, "%s: the line \"%s: %d\" is missing", path, kind,
                    FORMAT_VERSION);
    return version <= FORMAT_VERSION ||
           fail(error, TINE_ERROR_FAILED, "%s: format %s needs a newer tine", path, text);
}

static char *read_text(const char *path, GError **error)
{
    struct stat status;
    g_autofree char *text = NULL;
    size_t length;
    g_autoptr(GError) cause = NULL;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE_BYTES))
        fail(error, TINE_ERROR_FAILED, "%s: not a small text file", path);
    else if (!g_file_get_contents(path, &text, &length, &cause))
        fail(error, TINE_ERROR_FAILED, "%s", cause->message);
    else if (!g_utf8_validate_len(text, length, NULL))
        fail(error, TINE_ERROR_FAILED, "%s: not UTF-8 text; save it as UTF-8", path);
    else
        return g_steal_pointer(&text);
    return NULL;
}

char **read_user_lines(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return NULL;
    size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return g_regex_split_simple("\r\n?|\n", text + start, 0, 0);
}

GArray *document_read(const char *path, const char *kind, GError **error)
{
    g_auto(GStrv) lines = read_user_lines(path, error);
    if (!lines)
        return NULL;
    g_autoptr(GArray) document = empty_document();
    g_autoptr(GError) cause = NULL;
    bool is_parsed = parse_lines(lines, path, document, &cause);
    /* A newer format may have other lines, so its version says more than they do. */
    if ((is_parsed || document_get(document, kind)) && !check_version(document, path, kind, error))
        return NULL;
    if (!is_parsed)
        g_propagate_error(error, g_steal_pointer(&cause));
    return is_parsed ? g_steal_pointer(&document) : NULL;
}

static void append_entry(GString *out, const struct document_entry *entry)
{
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", entry->value, 0, 0);
    bool is_block = g_strv_length(lines) > 1;
    if (entry->key)
        g_string_append_printf(out, is_block || !*lines ? "%s:\n" : "%s: ", entry->key);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s%s\n", is_block && **line ? INDENT : "", *line);
}

bool document_write(const GArray *document, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < document->len; i++)
        append_entry(text, document_entry(document, i));
    if (!g_utf8_validate_len(text->str, text->len, NULL) || text->len > LARGEST_FILE_BYTES)
        return fail(error, TINE_ERROR_USAGE, "only UTF-8 text of up to 4 MiB can be saved");
    /* A link, say into a repository, stays a link. */
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(target ? target : path, text->str, (gssize)text->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, &cause) ||
           fail(error, TINE_ERROR_FAILED, "%s", cause->message);
}

char *user_folder(const char *name)
{
    return g_build_filename(g_get_user_data_dir(), "tine", name, NULL);
}

struct folder_lock {
    int descriptor;
};

struct folder_lock *folder_lock(const char *folder, GError **error)
{
    struct folder_lock lock = {-1};
    if (g_mkdir_with_parents(folder, 0700) == 0)
        lock.descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock.descriptor < 0) {
        fail(error, TINE_ERROR_FAILED, "%s: %s; set XDG_DATA_HOME to a writable folder", folder,
             g_strerror(errno));
        return NULL;
    }
    /* Some network file systems cannot lock a folder. Each write is whole even there. */
    (void)TEMP_FAILURE_RETRY(flock(lock.descriptor, LOCK_EX));
    return g_memdup2(&lock, sizeof lock);
}

void folder_unlock(struct folder_lock *lock)
{
    close(lock->descriptor);
    g_free(lock);
}
