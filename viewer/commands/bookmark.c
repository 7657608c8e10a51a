#include "index/sql/syntax.h"
#include "viewer/commands/command.h"
#include "viewer/commands/replay.h"
#include "viewer/output/listing.h"
#include "viewer/output/message.h"
#include "viewer/output/safe_text.h"

#include <stdio.h>
#include <unistd.h>

/* The options that `add` saves and `run` puts back. */
static const struct saved_option {
    enum bookmark_key key;
    enum option option;
} saved_options[] = {{BOOKMARK_FILTER, OPTION_FILTER}, {BOOKMARK_EVENTS, OPTION_EVENTS},
                     {BOOKMARK_FROM, OPTION_FROM},     {BOOKMARK_TO, OPTION_TO},
                     {BOOKMARK_SQL, OPTION_SQL},       {BOOKMARK_NOTE, OPTION_NOTE}};

static bool has_no_more_operands(const struct invocation *invocation, GError **error)
{
    const GPtrArray *operands = invocation->arguments.operands;
    return operands->len == 0 ||
           fail(error, TINE_ERROR_USAGE, "did not expect \"%s\"; a name with spaces needs quotes",
                (const char *)operands->pdata[0]);
}

static bool user_agrees_to_replace(const char *name, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return fail(error, TINE_ERROR_FAILED,
                    "a bookmark is named \"%s\" already; --force replaces it", name);
    g_autofree char *shown = safe_text(name);
    fprintf(stderr, "Replace the bookmark \"%s\"? [y/N] ", shown);
    g_autofree char *line = NULL;
    size_t size = 0;
    return (getline(&line, &size, stdin) > 0 && g_ascii_tolower(*line) == 'y') ||
           fail(error, TINE_ERROR_FAILED, "nothing was saved");
}

static bool asks_a_question(const struct bookmark *bookmark, GError **error)
{
    const char *query = bookmark->values[BOOKMARK_SQL];
    if (!query && !bookmark->values[BOOKMARK_FILTER] && !bookmark->values[BOOKMARK_EVENTS])
        return fail(error, TINE_ERROR_USAGE,
                    "tine bookmark add needs --sql QUERY or --filter EXPR");
    g_auto(Mistake) mistake = {0};
    return !query || sql_is_well_formed(query, &mistake) ||
           fail_with_mistake(error, options[OPTION_SQL].name, query, &mistake);
}

static bool add(struct invocation *invocation, GError **error)
{
    const char *name = invocation_take_operand(invocation, "NAME", error);
    if (!name || !has_no_more_operands(invocation, error))
        return false;
    g_autoptr(Bookmark) bookmark = bookmark_new(name);
    for (size_t i = 0; i < G_N_ELEMENTS(saved_options); i++)
        bookmark_set(bookmark, saved_options[i].key,
                     invocation_option(invocation, saved_options[i].option));
    if (!asks_a_question(bookmark, error))
        return false;
    enum saving saving =
        bookmark_save(bookmark, invocation_option(invocation, OPTION_FORCE), error);
    if (saving == SAVING_NAME_TAKEN && user_agrees_to_replace(name, error))
        saving = bookmark_save(bookmark, true, error);
    return saving == SAVING_DONE;
}

static void list_for_people(GString *out, const GPtrArray *bookmarks)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < bookmarks->len; i++) {
        const struct bookmark *bookmark = bookmarks->pdata[i];
        g_ptr_array_add(texts, g_strdup(bookmark->values[BOOKMARK_NAME]));
        g_ptr_array_add(texts, bookmark_summary(bookmark));
    }
    append_listing(out, texts);
}

static void list_as_rows(struct invocation *invocation, const GPtrArray *bookmarks)
{
    g_autoptr(Result) result = invocation_new_result(invocation);
    for (enum bookmark_key key = 0; key <= BOOKMARK_KEYS; key++)
        result_add_column(
            result,
            &(struct sql_column){.name = key < BOOKMARK_KEYS ? bookmark_key_names[key] : "path"});
    for (unsigned i = 0; i < bookmarks->len; i++) {
        const struct bookmark *bookmark = bookmarks->pdata[i];
        struct sql_cell cells[BOOKMARK_KEYS + 1] = {[BOOKMARK_KEYS] = text_cell(bookmark->path)};
        for (enum bookmark_key key = 0; key < BOOKMARK_KEYS; key++)
            cells[key] =
                text_cell(key == BOOKMARK_VIEW ? bookmark_view(bookmark) : bookmark->values[key]);
        result_add_row(result, cells);
    }
    result_finish(result);
}

static bool list(struct invocation *invocation, GError **error)
{
    if (!has_no_more_operands(invocation, error))
        return false;
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) bookmarks = bookmarks_list(problems);
    for (unsigned i = 0; i < problems->len; i++)
        tell("%s", (const char *)problems->pdata[i]);
    if (invocation->format == RESULT_TABLE)
        list_for_people(invocation->output.text, bookmarks);
    else
        list_as_rows(invocation, bookmarks);
    return true;
}

static bool remove_named(struct invocation *invocation, GError **error)
{
    const char *name = invocation_take_operand(invocation, "NAME", error);
    g_autoptr(Bookmark) bookmark =
        name && has_no_more_operands(invocation, error) ? bookmark_find(name, error) : NULL;
    return bookmark && bookmark_remove(bookmark, error);
}

/* A file that was mailed or committed can be run where it is. */
static struct bookmark *find_to_run(const char *name, GError **error)
{
    bool is_file = g_file_test(name, G_FILE_TEST_IS_REGULAR) &&
                   (strchr(name, '/') || g_str_has_suffix(name, BOOKMARK_SUFFIX));
    return is_file ? bookmark_read(name, error) : bookmark_find(name, error);
}

/* A --filter narrows the bookmark's own. The other options take the place of the bookmark's. */
static bool adopt_options(struct invocation *invocation, const struct bookmark *bookmark,
                          GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(saved_options); i++) {
        const char *saved = bookmark->values[saved_options[i].key];
        char **value = &invocation->arguments.values[saved_options[i].option];
        if (saved && (!*value || saved_options[i].key == BOOKMARK_FILTER)) {
            g_autofree char *given = *value;
            *value = filter_conjoin(given, saved);
        }
    }
    g_clear_pointer(&invocation->types, type_mask_free);
    g_clear_pointer(&invocation->zone, g_time_zone_unref);
    return invocation_read_options(invocation, &bookmark_command, error);
}

static bool run_named(struct invocation *invocation, GError **error)
{
    const char *name = invocation_take_operand(invocation, "NAME", error);
    g_autoptr(Bookmark) bookmark = name ? find_to_run(name, error) : NULL;
    return bookmark && adopt_options(invocation, bookmark, error) &&
           replay_bookmark(invocation, bookmark, error);
}

static bool run(struct invocation *invocation, GError **error)
{
    static bool (*const verbs[])(struct invocation *, GError **) = {add, list, remove_named,
                                                                    run_named};
    int verb = invocation_take_verb(invocation, error);
    if (verb < 0)
        return false;
    if (verbs[verb] != add &&
        (invocation_option(invocation, OPTION_SQL) || invocation_option(invocation, OPTION_NOTE)))
        return fail(error, TINE_ERROR_USAGE, "--sql and --note are for tine bookmark add only");
    return verbs[verb](invocation, error);
}

const struct command bookmark_command = {
    .name = "bookmark",
    .operands = "add|list|remove|run ...",
    .verbs = "add list remove run",
    .purpose = "save a filter or a query, and run it on any trace",
    .details = "  add NAME --sql QUERY     saves a query, or with --filter EXPR a filter; both\n"
               "                           keep any --filter, --events, --from and --to\n"
               "  list                     lists the bookmarks\n"
               "  remove NAME              deletes one\n"
               "  run NAME TRACE...        prints its table; NAME can also be a file's path\n\n"
               "Each bookmark is a text file in $XDG_DATA_HOME/tine/bookmarks. In the viewer,\n"
               "m saves one and ' opens one.\n",
    .run = run,
};
