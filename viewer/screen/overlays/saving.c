#include "viewer/screen/overlays/saving.h"

#include "viewer/screen/address.h"
#include "viewer/screen/widgets/questions.h"

enum {
    MOST_SAVED_THREADS = 1000
};

struct bookmark_dialogue {
    struct dialogue dialogue;
    struct bookmark *bookmark;
};

static struct bookmark *bookmark_of(struct dialogue *dialogue)
{
    return ((struct bookmark_dialogue *)dialogue)->bookmark;
}

static void clear_bookmark(struct dialogue *dialogue)
{
    bookmark_free(bookmark_of(dialogue));
}

static void store(struct dialogue *dialogue, struct app *app, bool may_replace);

static void take_replacing(struct dialogue *dialogue, struct app *app, bool is_yes)
{
    if (is_yes)
        store(dialogue, app, true);
    else
        app_say(app, ROLE_TEXT, "Nothing was saved.");
}

static void store(struct dialogue *dialogue, struct app *app, bool may_replace)
{
    const char *name = bookmark_of(dialogue)->values[BOOKMARK_NAME];
    g_autoptr(GError) error = NULL;
    enum saving saving = bookmark_save(bookmark_of(dialogue), may_replace, &error);
    g_autofree char *question = g_strdup_printf("Replace the bookmark \"%s\"?", name);
    if (saving == SAVING_NAME_TAKEN)
        ask_yes_or_no(dialogue, app, question, take_replacing);
    else if (saving == SAVING_DONE)
        app_say(app, ROLE_TEXT, "Saved \"%s\". %s", name, with_keys("{bookmarks} opens it."));
    else
        app_say(app, ROLE_ERROR, "Not saved: %s", error->message);
}

/* An offset suits other traces too. A range that begins before the trace is left open. */
static void set_offset(struct bookmark *bookmark, enum bookmark_key key, const struct app *app,
                       int64_t offset)
{
    g_autofree char *text = offset >= 0 ? spell_offset(&app->time_style, offset) : NULL;
    bookmark_set(bookmark, key, text);
}

static void take_range(struct dialogue *dialogue, struct app *app, bool is_yes)
{
    if (is_yes) {
        int64_t start = app->snapshot->start_ts;
        set_offset(bookmark_of(dialogue), BOOKMARK_FROM, app, app->focus.range.from - start);
        set_offset(bookmark_of(dialogue), BOOKMARK_TO, app, MAX(app->focus.range.to - start, 0));
    }
    store(dialogue, app, false);
}

static bool take_note(struct dialogue *dialogue, struct app *app, const char *text,
                      G_GNUC_UNUSED GError **error)
{
    bookmark_set(bookmark_of(dialogue), BOOKMARK_NOTE, text);
    if (app->focus.is_zoomed)
        ask_yes_or_no(dialogue, app, "Keep the time range in the bookmark?", take_range);
    else
        store(dialogue, app, false);
    return true;
}

static bool take_name(struct dialogue *dialogue, struct app *app, const char *text, GError **error)
{
    if (!*text)
        return fail(error, TINE_ERROR_USAGE, "A bookmark needs a name. Esc cancels.");
    bookmark_set(bookmark_of(dialogue), BOOKMARK_NAME, text);
    ask_for_text(dialogue, app, "Note (optional):", "", take_note);
    return true;
}

/* Ids mean nothing in another trace, so chosen threads are saved by name, in the filter. */
static char *whole_filter(const struct app *app)
{
    const char *filter = app->focus.filter ? filter_text(app->focus.filter) : NULL;
    const GArray *ids = app->focus.feedlets;
    if (!ids)
        return g_strdup(filter);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) threads = g_string_new(NULL);
    for (unsigned i = 0; i < ids->len; i++) {
        uint32_t id = g_array_index(ids, uint32_t, i);
        const char *name = id ? snapshot_feedlet(app->snapshot, id)->name : NULL;
        if (name && !g_hash_table_add(seen, (gpointer)name))
            continue;
        g_autofree char *test =
            filter_spell_text("thread", (struct text){name, name ? strlen(name) : 0}, false);
        g_string_append_printf(threads, "%s%s", threads->len > 0 ? " or " : "", test);
    }
    return filter_conjoin(filter, threads->str);
}

static struct bookmark *bookmark_of_screen(const struct app *app)
{
    struct bookmark *bookmark = bookmark_new(NULL);
    g_autofree char *filter = whole_filter(app);
    bookmark_set(bookmark, BOOKMARK_FILTER, filter);
    g_autofree char *types = spell_chosen_types(&app->focus);
    bookmark_set(bookmark, BOOKMARK_EVENTS, types);
    g_autofree char *view = g_ascii_strdown(app->view->ops->name, -1);
    bookmark_set(bookmark, BOOKMARK_VIEW, view);
    g_autoptr(GKeyFile) state = g_key_file_new();
    app->view->ops->save(app->view, state);
    bookmark_take_view_state(bookmark, state);
    return bookmark;
}

void save_bookmark(struct app *app)
{
    if (app->focus.feedlets && app->focus.feedlets->len > MOST_SAVED_THREADS) {
        app_say(app, ROLE_WARNING,
                "Too many threads are chosen to save. Filter with thread ~ instead.");
        return;
    }
    struct bookmark_dialogue *state = g_new(struct bookmark_dialogue, 1);
    *state = (struct bookmark_dialogue){{.clear = clear_bookmark}, bookmark_of_screen(app)};
    ask_for_text(&state->dialogue, app, "Bookmark name:", "", take_name);
}

void load_marks(struct app *app)
{
    g_autoptr(GError) error = NULL;
    if (!app->indexer && !marks_load(app->snapshot, app->marks, &error))
        app_say(app, ROLE_ERROR, "%s", error->message);
}

static bool take_mark(G_GNUC_UNUSED struct dialogue *dialogue, struct app *app, const char *text,
                      GError **error)
{
    struct mark mark = {.ts = app->focus.cursor, .name = (char *)text};
    if (!*text)
        return fail(error, TINE_ERROR_USAGE, "A mark needs a name. Esc cancels.");
    if (!mark_add(app->snapshot, &mark, error))
        return false;
    app_say(app, ROLE_TEXT, "Marked \"%s\". %s", text, with_keys("{bookmarks} lists the marks."));
    load_marks(app);
    return true;
}

void save_mark(struct app *app)
{
    if (app->indexer) {
        app_say(app, ROLE_WARNING, "Marks can be set once the trace is indexed.");
        return;
    }
    g_autofree char *label =
        g_strdup_printf("Mark %s as:", spell_time(&app->time_style, app->focus.cursor, 3).text);
    ask_for_text(g_new0(struct dialogue, 1), app, label, "", take_mark);
}
