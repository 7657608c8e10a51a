#include "viewer/screen/address.h"

#include "viewer/output/shell.h"
#include "viewer/screen/overlays/covers.h"

#include <inttypes.h>

#define THREADS_KEY "threads"
#define THREADS_LABEL_KEY "threads-label"

enum {
    LONGEST_THREAD_LIST = 4000
};

char *spell_offset(const struct time_style *style, int64_t offset)
{
    if (style->clock == CLOCK_BYTES)
        return g_strdup_printf("+%" PRId64 "B", offset);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64 ".%09" PRId64, offset / SECOND, offset % SECOND);
    while (g_str_has_suffix(text->str, "0"))
        g_string_truncate(text, text->len - 1);
    if (g_str_has_suffix(text->str, "."))
        g_string_truncate(text, text->len - 1);
    return g_string_free(g_string_append_c(text, 's'), false);
}

char *spell_chosen_types(const struct focus *focus)
{
    if (!focus->types)
        return NULL;
    GString *types = g_string_new(NULL);
    for (unsigned i = 0; i < focus->types->patterns->len; i++)
        g_string_append_printf(types, "%s%s", i > 0 ? "," : "",
                               (char *)focus->types->patterns->pdata[i]);
    return g_string_free(types, false);
}

/* "3-10,14", by their ids in the table `feedlets`. */
static char *spell_threads(const GArray *feedlets)
{
    const uint32_t *ids = (const uint32_t *)feedlets->data;
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < feedlets->len; i++) {
        unsigned first = i;
        while (i + 1 < feedlets->len && ids[i + 1] == ids[i] + 1)
            i++;
        g_string_append_printf(text, "%s%u", first > 0 ? "," : "", ids[first]);
        if (i > first)
            g_string_append_printf(text, "-%u", ids[i]);
    }
    return g_string_free(text, false);
}

bool address_read_threads(GKeyFile *state, const struct snapshot *snapshot, GArray **feedlets,
                          GError **error)
{
    g_autofree char *text = g_key_file_get_string(state, VIEW_STATE, THREADS_KEY, NULL);
    if (!text)
        return true;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    g_auto(GStrv) runs = g_strsplit(text, ",", -1);
    guint64 least = 0;
    for (char **run = runs; *run; run++) {
        char *dash = strchr(*run, '-');
        guint64 first;
        guint64 last;
        if (dash)
            *dash = '\0';
        if (least > snapshot->feedlet_count ||
            !g_ascii_string_to_unsigned(*run, 10, least, snapshot->feedlet_count, &first, NULL) ||
            !g_ascii_string_to_unsigned(dash ? dash + 1 : *run, 10, first, snapshot->feedlet_count,
                                        &last, NULL))
            return fail(error, TINE_ERROR_USAGE,
                        "--set " THREADS_KEY
                        " takes rising ids such as 3-10,14, and this trace's end at %u",
                        snapshot->feedlet_count);
        for (least = first; least <= last; least++)
            g_array_append_vals(ids, &(uint32_t){(uint32_t)least}, 1);
    }
    *feedlets = ids->len > 0 ? g_steal_pointer(&ids) : NULL;
    return true;
}

static void add_option(GString *line, const char *name, const char *value)
{
    g_autofree char *word = value ? shell_word(value) : NULL;
    if (word)
        g_string_append_printf(line, " %s %s", name, word);
}

/* An end that is the trace's own is left open. */
static void add_range(GString *line, const struct app *app)
{
    struct span range = focus_span(&app->focus, app->snapshot);
    struct span whole = whole_span(app->snapshot);
    int64_t start = app->snapshot->start_ts;
    g_autofree char *from = range.from > MAX(whole.from, start)
                                ? spell_offset(&app->time_style, range.from - start)
                                : NULL;
    g_autofree char *to =
        range.to < whole.to ? spell_offset(&app->time_style, MAX(range.to - start, 0)) : NULL;
    add_option(line, "--from", from);
    add_option(line, "--to", to);
}

/* A key that is absent reads as 0 or false, but for those whose presence says something. */
static bool is_implied(const char *key, const char *value)
{
    static const char *const telling[] = {"at",        "feedlet",         "gauge",
                                          THREADS_KEY, THREADS_LABEL_KEY, NULL};
    return (strcmp(value, "0") == 0 || strcmp(value, "false") == 0) &&
           !g_strv_contains(telling, key);
}

static void add_state(GString *line, GKeyFile *state)
{
    g_auto(GStrv) keys = g_key_file_get_keys(state, VIEW_STATE, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *value = g_key_file_get_value(state, VIEW_STATE, *key, NULL);
        g_autofree char *setting = g_strconcat(*key, "=", value, NULL);
        add_option(line, "--set", is_implied(*key, value) ? NULL : setting);
    }
}

static bool save_focus(const struct app *app, GKeyFile *state, GError **error)
{
    if (app->focus.cursor != focus_span(&app->focus, app->snapshot).from)
        g_key_file_set_int64(state, VIEW_STATE, STATE_CURSOR, app->focus.cursor);
    if (!app->focus.feedlets)
        return true;
    g_autofree char *threads = spell_threads(app->focus.feedlets);
    g_key_file_set_string(state, VIEW_STATE, THREADS_KEY, threads);
    g_key_file_set_string(state, VIEW_STATE, THREADS_LABEL_KEY, app->focus.feedlets_label);
    return strlen(threads) <= LONGEST_THREAD_LIST ||
           fail(error, TINE_ERROR_FAILED,
                "Too many threads are chosen to list. Filter with thread ~ instead.");
}

static void add_traces(GString *line, const struct workspace *workspace)
{
    for (unsigned i = 0; i < workspace->trace_count; i++) {
        const char *operand = workspace->traces[i].operand;
        g_autofree char *path =
            strcmp(operand, "-") == 0 ? g_strdup(operand) : g_canonicalize_filename(operand, NULL);
        g_autofree char *word = shell_word(path);
        g_string_append_printf(line, " %s", word);
    }
}

char *address_of_screen(const struct app *app, GError **error)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    save_screen(app, state);
    if (!save_focus(app, state, error))
        return NULL;
    g_autofree char *view = g_ascii_strdown(app->view->ops->name, -1);
    g_autofree char *types = spell_chosen_types(&app->focus);
    GTimeZone *zone = app->options->zone;
    GString *line = g_string_new("tine");
    add_traces(line, app->workspace);
    add_option(line, "--view", view);
    add_range(line, app);
    add_option(line, "--events", types);
    add_option(line, "--filter", app->focus.filter ? filter_text(app->focus.filter) : NULL);
    add_option(line, "--timezone", zone ? g_time_zone_get_identifier(zone) : NULL);
    add_state(line, state);
    return g_string_free(line, false);
}

static const struct setting focus_settings[] = {{STATE_CURSOR, SETTING_NUMBER, NULL},
                                                {THREADS_KEY, SETTING_TEXT, NULL},
                                                {THREADS_LABEL_KEY, SETTING_TEXT, NULL},
                                                {0}};

GKeyFile *address_read_state(const struct view_ops *view, const char *lines, GError **error)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_auto(GStrv) settings = g_strsplit(lines ? lines : "", "\n", -1);
    for (char **setting = settings; *setting; setting++) {
        size_t length = strspn(*setting, G_CSET_a_2_z "-");
        if (length == 0 || (*setting)[length] != '=') {
            fail(error, TINE_ERROR_USAGE, "--set %s: write KEY=VALUE, as $ in the viewer shows",
                 *setting);
            return NULL;
        }
        (*setting)[length] = '\0';
        g_key_file_set_value(state, VIEW_STATE, *setting, *setting + length + 1);
    }
    const struct setting *lists[] = {view ? view->settings : NULL, focus_settings, cover_settings,
                                     NULL};
    return settings_check(lists, state, error) ? g_steal_pointer(&state) : NULL;
}

bool address_apply(struct app *app, GKeyFile *state, GError **error)
{
    g_autoptr(GArray) feedlets = NULL;
    g_autofree char *label = g_key_file_get_string(state, VIEW_STATE, THREADS_LABEL_KEY, NULL);
    if (!address_read_threads(state, app->snapshot, &feedlets, error))
        return false;
    if (feedlets)
        focus_set_feedlets(&app->focus, feedlets, label ? label : "some threads");
    int64_t cursor = g_key_file_get_int64(state, VIEW_STATE, STATE_CURSOR, NULL);
    struct span range = focus_span(&app->focus, app->snapshot);
    focus_move_cursor(&app->focus, app->snapshot, CLAMP(cursor, range.from, range.to - 1));
    if (!app_show(app, app->options->view ? app->options->view : views[0]->name, state))
        return false;
    const struct cover *cover = cover_in_state(state);
    if (cover)
        cover->restore(app, state);
    return true;
}
