#include "viewer/screen/overlays/saved_list.h"

#include "viewer/screen/overlays/saving.h"
#include "viewer/screen/start.h"
#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/picker.h"
#include "viewer/screen/widgets/questions.h"

/* Its items are the marks, then the bookmarks, then the files that cannot be read. */
struct saved_list {
    struct picker picker;
    unsigned mark_count;
    GPtrArray *bookmarks, *problems;
};

/* Exactly one is set. It is valid until the list is filled again. */
struct item {
    const struct mark *mark;
    const struct bookmark *bookmark;
    const char *problem;
};

struct item_dialogue {
    struct dialogue dialogue;
    struct saved_list *list;
    struct item item;
};

static struct item item_at(const struct saved_list *list, const struct app *app, unsigned place)
{
    if (place < list->mark_count)
        return (struct item){.mark = &g_array_index(app->marks, struct mark, place)};
    place -= list->mark_count;
    if (place < list->bookmarks->len)
        return (struct item){.bookmark = list->bookmarks->pdata[place]};
    return (struct item){.problem = list->problems->pdata[place - list->bookmarks->len]};
}

static void clear(struct picker *picker)
{
    struct saved_list *list = (struct saved_list *)picker;
    g_clear_pointer(&list->bookmarks, g_ptr_array_unref);
    g_clear_pointer(&list->problems, g_ptr_array_unref);
}

static void fill(struct saved_list *list, struct app *app)
{
    struct picker *picker = &list->picker;
    clear(picker);
    g_ptr_array_set_size(picker->names, 0);
    g_ptr_array_set_size(picker->details, 0);
    load_marks(app);
    list->mark_count = app->marks->len;
    list->problems = g_ptr_array_new_with_free_func(g_free);
    list->bookmarks = bookmarks_list(list->problems);
    for (unsigned i = 0; i < list->mark_count; i++) {
        const struct mark *mark = item_at(list, app, i).mark;
        g_autofree char *detail =
            g_strconcat("mark at ", spell_time(&app->time_style, mark->ts, 3).text, NULL);
        picker_add(picker, mark->name, detail);
    }
    for (unsigned i = 0; i < list->bookmarks->len; i++) {
        const struct bookmark *bookmark = list->bookmarks->pdata[i];
        g_autofree char *detail = bookmark_summary(bookmark);
        picker_add(picker, bookmark->values[BOOKMARK_NAME], detail);
    }
    for (unsigned i = 0; i < list->problems->len; i++)
        picker_add(picker, "! unreadable", list->problems->pdata[i]);
}

/* The viewer's --events cannot change, so a bookmark's become part of its filter. */
static char *filter_of(const struct bookmark *bookmark, const struct snapshot *snapshot)
{
    const char *filter = bookmark->values[BOOKMARK_FILTER];
    if (!bookmark->values[BOOKMARK_EVENTS])
        return g_strdup(filter);
    g_autoptr(GString) tests = g_string_new(NULL);
    g_auto(GStrv) patterns = g_strsplit(bookmark->values[BOOKMARK_EVENTS], ",", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        g_strstrip(*pattern);
        g_autofree char *test =
            filter_spell_text("type", (struct text){*pattern, strlen(*pattern)}, false);
        g_autoptr(Filter) known = filter_compile(test, snapshot, NULL);
        if (known || (!pattern[1] && tests->len == 0))
            g_string_append_printf(tests, "%s%s", tests->len > 0 ? " or " : "", test);
    }
    return filter_conjoin(filter, tests->str);
}

static bool open_bookmark(struct app *app, const struct bookmark *bookmark, GError **error)
{
    g_autofree char *text = filter_of(bookmark, app->snapshot);
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter =
        text ? filter_compile_in_zone(text, app->snapshot, app->options->zone, &mistake) : NULL;
    struct span range;
    if (mistake.message)
        return fail(error, TINE_ERROR_FAILED, "its filter: %s", mistake.message);
    if (!read_range(app, bookmark->values[BOOKMARK_FROM], bookmark->values[BOOKMARK_TO], &range,
                    error))
        return false;
    app_remember(app);
    focus_set_filter(&app->focus, filter);
    focus_set_feedlets(&app->focus, NULL, NULL);
    if (range.from >= range.to) {
        app_say(app, ROLE_WARNING,
                "The bookmark's time range is outside this trace, so all of it is shown.");
        range = whole_span(app->snapshot);
    }
    if (bookmark->values[BOOKMARK_FROM] || bookmark->values[BOOKMARK_TO])
        focus_set_range(&app->focus, app->snapshot, range);
    g_autoptr(GKeyFile) state = bookmark_view_state(bookmark);
    if (!app_show(app, bookmark_view(bookmark), state))
        app_say(app, ROLE_WARNING, "There is no view named \"%s\".", bookmark_view(bookmark));
    return true;
}

static void choose(struct picker *picker, struct app *app, unsigned place)
{
    struct item item = item_at((struct saved_list *)picker, app, place);
    g_autoptr(GError) error = NULL;
    if (!item.mark && !item.bookmark) {
        pager_open(app, "This file is left as it is", item.problem);
        return;
    }
    app_close_overlay(app, &picker->overlay);
    if (item.mark) {
        app_remember(app);
        focus_move_cursor(&app->focus, app->snapshot, item.mark->ts);
        app_show(app, "Timeline", NULL);
    } else if (!open_bookmark(app, item.bookmark, &error)) {
        app_say(app, ROLE_ERROR, "Not opened: %s", error->message);
    }
}

static bool take_new_name(struct dialogue *dialogue, struct app *app, const char *name,
                          GError **error)
{
    const struct item_dialogue *about = (struct item_dialogue *)dialogue;
    if (!*name)
        return fail(error, TINE_ERROR_USAGE, "It needs a name. Esc cancels.");
    if (!(about->item.mark ? mark_rename(app->snapshot, about->item.mark, name, error)
                           : bookmark_rename(about->item.bookmark, name, error)))
        return false;
    fill(about->list, app);
    return true;
}

static void take_deleting(struct dialogue *dialogue, struct app *app, bool is_yes)
{
    const struct item_dialogue *about = (struct item_dialogue *)dialogue;
    g_autoptr(GError) error = NULL;
    if (is_yes && !(about->item.mark ? mark_rename(app->snapshot, about->item.mark, NULL, &error)
                                     : bookmark_remove(about->item.bookmark, &error)))
        app_say(app, ROLE_ERROR, "%s", error->message);
    fill(about->list, app);
}

static bool take_key(struct picker *picker, struct app *app, gunichar key)
{
    struct saved_list *list = (struct saved_list *)picker;
    int place = picker_current(picker);
    if (place < 0 || (key != CONTROL('R') && key != CONTROL('D') && key != PRESS_DELETE))
        return false;
    struct item item = item_at(list, app, (unsigned)place);
    if (!item.mark && !item.bookmark)
        return true;
    struct item_dialogue *about = g_new(struct item_dialogue, 1);
    *about = (struct item_dialogue){.list = list, .item = item};
    const char *name = item.mark ? item.mark->name : item.bookmark->values[BOOKMARK_NAME];
    g_autofree char *question =
        g_strdup_printf("Delete the %s \"%s\"?", item.mark ? "mark" : "bookmark", name);
    if (key == CONTROL('R'))
        ask_for_text(&about->dialogue, app, "New name:", name, take_new_name);
    else
        ask_yes_or_no(&about->dialogue, app, question, take_deleting);
    return true;
}

void saved_list_open(struct app *app)
{
    static const struct picker_ops ops = {
        .choose = choose,
        .key = take_key,
        .clear = clear,
        .footer = "Enter open  Ctrl-R rename  Ctrl-D delete  Esc close"};
    struct saved_list *list = g_new0(struct saved_list, 1);
    picker_open(&list->picker, app, &ops, "Bookmarks and marks");
    fill(list, app);
    if (list->picker.names->len == 0)
        app_say(app, ROLE_TEXT, "%s",
                with_keys("{save-bookmark} saves a bookmark, and {set-mark} marks the moment under "
                          "the cursor."));
}
