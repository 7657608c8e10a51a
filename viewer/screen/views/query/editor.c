/* Typing a query: completion, history and running it. */
#include "viewer/screen/views/query/state.h"
#include "viewer/user/history.h"

enum {
    MOST_SUGGESTIONS = 24
};

void query_prepare(struct query_view *query)
{
    if (query->editor.text)
        return;
    editor_init(&query->editor, "");
    query->history = typed_history_load(HISTORY_OF_QUERIES);
}

struct sql_session *query_schema(struct query_view *query, const struct app *app)
{
    if (query->schema_snapshot != app->snapshot) {
        g_clear_pointer(&query->schema, sql_close);
        g_clear_pointer(&query->schema_snapshot, snapshot_unref);
        query->schema_snapshot = snapshot_ref(app->snapshot);
        query->schema = sql_open(app->snapshot, &SELECT_ALL, NULL, NULL);
    }
    return query->schema;
}

void query_edit(struct query_view *query, size_t start, size_t end, const char *text)
{
    editor_replace(&query->editor, start, end, text);
    mistake_clear(&query->mistake);
    query->is_browsing = false;
}

static void remember(struct query_view *query, struct app *app)
{
    g_autofree char *text = g_strstrip(g_strdup(query->editor.text->str));
    g_autoptr(GError) error = NULL;
    query->history.back = 0;
    if (*text && !typed_history_add(&query->history, text, &error))
        app_say(app, ROLE_WARNING, "History is not saved: %s", error->message);
}

void query_submit(struct query_view *query, struct app *app)
{
    const char *text = query->editor.text->str;
    mistake_clear(&query->mistake);
    /* While indexing, a table may be yet to come. */
    g_autoptr(SqlStatement) statement =
        app->indexer ? NULL : sql_prepare(query_schema(query, app), text, &query->mistake);
    if (query->mistake.message) {
        query->editor.caret = MIN(query->mistake.offset + query->mistake.length, strlen(text));
        return;
    }
    remember(query, app);
    query_ask(query, text, NULL);
    g_clear_pointer(&query->rows.question, g_free); /* even the same query runs again */
}

static void walk_history(struct query_view *query, bool is_back)
{
    const char *text = typed_history_step(&query->history, query->editor.text->str, is_back);
    if (text)
        query_edit(query, 0, query->editor.text->len, text);
}

static struct sql_completion completion_at_caret(struct query_view *query, const struct app *app)
{
    return sql_complete(query_schema(query, app), query->editor.text->str, query->editor.caret);
}

static void complete(struct query_view *query, struct app *app)
{
    struct sql_completion completion = completion_at_caret(query, app);
    g_autoptr(GArray) choices = completion.choices;
    if (choices->len == 0)
        app_say(app, ROLE_TEXT, "No name starts like that. Ctrl-T lists the tables.");
    else if (choices->len == 1)
        query_edit(query, completion.start, completion.end,
                   g_array_index(choices, struct sql_choice, 0).spelling);
    else
        query_pick_completion(query, app, &completion);
}

static void suggest(struct query_view *query, const struct app *app)
{
    struct sql_completion completion = completion_at_caret(query, app);
    g_autoptr(GArray) choices = completion.choices;
    if (choices->len == 0 || completion.start == query->editor.caret)
        return;
    GString *line = g_string_new("Tab:");
    for (unsigned i = 0; i < MIN(choices->len, MOST_SUGGESTIONS); i++)
        g_string_append_printf(line, "  %s", g_array_index(choices, struct sql_choice, i).spelling);
    query->suggestions = g_string_free(line, false);
}

static void abandon_text(struct query_view *query, struct app *app)
{
    remember(query, app);
    query_edit(query, 0, query->editor.text->len, "");
    app_say(app, ROLE_TEXT, "Cleared. Up brings it back; Ctrl-C again quits.");
}

/* No query starts with one of these, so in an empty editor they keep their usual meaning. */
static bool is_for_the_program(gunichar key)
{
    return key == PRESS_ESCAPE || key == CONTROL('C') || key == PRESS_ENTER ||
           key == PRESS_BACK_TAB || (key < 0x80 && strchr("\t0123456789qrTX?:;'/!$", (int)key));
}

static bool take_command_key(struct query_view *query, struct app *app, gunichar key)
{
    size_t caret = query->editor.caret;
    bool is_at_end = caret == query->editor.text->len;
    if (key == CONTROL('J') ||
        (key == PRESS_ENTER && is_at_end && sql_is_unfinished(query->editor.text->str)))
        query_edit(query, caret, caret, "\n");
    else if (key == PRESS_ENTER || key == PRESS_F5)
        query_submit(query, app);
    else if (key == PRESS_TAB)
        complete(query, app);
    else if (key == PRESS_UP || key == PRESS_DOWN)
        walk_history(query, key == PRESS_UP);
    else if (key == PRESS_ESCAPE)
        query->is_browsing = true;
    else if (key == CONTROL('C') && !query->rows.pending)
        abandon_text(query, app);
    else
        return false;
    return true;
}

bool query_key(struct view *view, struct app *app, gunichar key)
{
    struct query_view *query = (struct query_view *)view;
    query_prepare(query);
    g_clear_pointer(&query->suggestions, g_free);
    size_t length = query->editor.text->len;
    bool has_rows = query->question.sql || query->question.report;
    if (query->is_browsing ||
        (length == 0 && is_for_the_program(key) && !(has_rows && key == PRESS_ESCAPE)))
        return false;
    if (!editor_key(&query->editor, key))
        return take_command_key(query, app, key);
    if (query->editor.text->len != length) {
        mistake_clear(&query->mistake);
        suggest(query, app);
    }
    return true;
}
