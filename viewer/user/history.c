#include "viewer/user/history.h"

#include "viewer/user/document.h"

#include <glib/gstdio.h>
#include <string.h>

#define KIND "tine-history"
#define QUERY_KEY "query"

enum {
    MOST_QUERIES = 1000,
    MOST_BYTES = 1 << 20
};

static char *history_path(enum history_kind kind)
{
    return g_build_filename(g_get_user_state_dir(), "tine",
                            kind == HISTORY_OF_FILTERS ? "filter-history" : "history", NULL);
}

static bool read_queries(GPtrArray *queries, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GArray) document = document_read(path, KIND, error);
    for (unsigned i = 0; document && i < document->len; i++)
        if (g_strcmp0(document_entry(document, i)->key, QUERY_KEY) == 0)
            g_ptr_array_add(queries, g_strdup(document_entry(document, i)->value));
    return document != NULL;
}

struct typed_history typed_history_load(enum history_kind kind)
{
    g_autofree char *path = history_path(kind);
    struct typed_history history = {.kind = kind,
                                    .entries = g_ptr_array_new_with_free_func(g_free)};
    read_queries(history.entries, path, NULL);
    return history;
}

void typed_history_clear(struct typed_history *history)
{
    g_clear_pointer(&history->entries, g_ptr_array_unref);
    g_clear_pointer(&history->draft, g_free);
}

const char *typed_history_step(struct typed_history *history, const char *typed, bool is_back)
{
    const GPtrArray *entries = history->entries;
    if (history->back == (is_back ? entries->len : 0))
        return NULL;
    if (history->back == 0) {
        g_free(history->draft);
        history->draft = g_strdup(typed);
        /* The latest is often what the editor holds already. */
        history->back = entries->len > 1 && strcmp(typed, entries->pdata[entries->len - 1]) == 0;
    }
    history->back = is_back ? history->back + 1 : history->back - 1;
    return history->back ? entries->pdata[entries->len - history->back] : history->draft;
}

static void make_latest(GPtrArray *queries, const char *query)
{
    unsigned place;
    if (g_ptr_array_find_with_equal_func(queries, query, g_str_equal, &place))
        g_ptr_array_remove_index(queries, place);
    g_ptr_array_add(queries, g_strdup(query));
    size_t bytes = 0;
    for (place = queries->len; place > 0 && queries->len - place < MOST_QUERIES; place--)
        if ((bytes += strlen(queries->pdata[place - 1])) > MOST_BYTES && place < queries->len)
            break;
    g_ptr_array_remove_range(queries, 0, place);
}

bool typed_history_add(struct typed_history *history, const char *text, GError **error)
{
    make_latest(history->entries, text);
    history->back = 0;
    g_autofree char *path = history_path(history->kind);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(FolderLock) lock = folder_lock(folder, NULL);
    if (!lock)
        return fail(error, TINE_ERROR_FAILED, "%s cannot be written; set XDG_STATE_HOME", folder);
    /* Queries can quote secrets. */
    g_chmod(folder, 0700);
    g_autoptr(GPtrArray) saved = g_ptr_array_new_with_free_func(g_free);
    if (!read_queries(saved, path, error))
        return false;
    make_latest(saved, text);
    g_autoptr(GArray) document = document_new(KIND);
    for (unsigned i = 0; i < saved->len; i++)
        document_add(document, QUERY_KEY, saved->pdata[i]);
    if (!document_write(document, path, error))
        return false;
    g_chmod(path, 0600);
    return true;
}
