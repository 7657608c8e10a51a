#include "viewer/screen/views/flame/subject.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/flame/heat_pane.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/tables.h"
#include "viewer/screen/widgets/pager.h"

static char *spell_test(const char *name, const char *value, bool is_excluded)
{
    return filter_spell_text(name, (struct text){value, strlen(value)}, is_excluded);
}

static void choose_threads(struct app *app, const struct flame *flame, const char *root)
{
    g_autoptr(GArray) feedlets = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id <= app->snapshot->feedlet_count; id++) {
        const struct feedlet *feedlet = snapshot_feedlet(app->snapshot, id);
        bool is_pooled = flame->options.roots == ROOTS_BY_POOL && feedlet->pool;
        if (strcmp(is_pooled ? feedlet->pool : feedlet->name, root) == 0)
            g_array_append_val(feedlets, id);
    }
    if (feedlets->len > 0)
        focus_set_feedlets(&app->focus, feedlets, root);
}

static void add_test(GPtrArray *tests, const char *name, const char *value)
{
    g_autofree char *test = spell_test(name, value, false);
    if (!g_ptr_array_find_with_equal_func(tests, test, g_str_equal, NULL))
        g_ptr_array_add(tests, g_steal_pointer(&test));
}

static bool narrow_to_any(struct app *app, const GPtrArray *tests)
{
    if (tests->len <= 1)
        return tests->len == 1 && narrow(app, tests->pdata[0]);
    g_autofree char *any = g_strjoinv(" or ", (char **)tests->pdata);
    g_autofree char *term = g_strconcat("(", any, ")", NULL);
    return narrow(app, term);
}

static void narrow_to_object(struct app *app, enum sample_kind kind, const GPtrArray *types,
                             const char *object)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new_null_terminated(0, g_free, true);
    for (unsigned i = 0; i < types->len; i++) {
        const struct sample_source *source = sample_source_of(types->pdata[i], kind);
        if (source->object)
            add_test(tests, source->object, object);
    }
    if (!narrow_to_any(app, tests))
        app_say(app, ROLE_WARNING, "No filter selects that object, so these are of all objects.");
}

static void narrow_to_types(struct app *app, const GPtrArray *types)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new_null_terminated(0, g_free, true);
    for (unsigned i = 0; i < types->len; i++)
        add_test(tests, "type", ((const struct event_type *)types->pdata[i])->name);
    narrow_to_any(app, tests);
}

static void list_events(struct flame *flame, struct app *app, const struct named_frame *frame)
{
    const GPtrArray *types = flame_survey(flame)->types[flame_kind(flame)];
    if (types->len == 0 || (frame && frame->origin == FRAME_OF_GAP)) {
        app_say(app, ROLE_TEXT, "There are no events to list for that.");
        return;
    }
    app_remember(app);
    g_autofree char *term = frame_is_code(frame) ? spell_test("stack", frame->name, false) : NULL;
    if (term)
        narrow(app, term);
    else if (frame && frame->origin == FRAME_OF_THREAD)
        choose_threads(app, flame, frame->name);
    else if (frame)
        narrow_to_object(app, flame_kind(flame), types, frame->name);
    if (types->len > 1)
        narrow_to_types(app, types);
    show_events_of(app, types->len > 1 ? NULL : ((const struct event_type *)types->pdata[0])->name);
}

static void act_on_method(struct flame *flame, struct app *app, enum action action,
                          const struct named_frame *frame)
{
    if (!frame_is_code(frame)) {
        app_say(app, ROLE_TEXT, "Put the cursor on a method first.");
        return;
    }
    app_remember(app);
    if (action == ACTION_CALLS) {
        calls_show(flame, frame->name);
    } else if (action == ACTION_WHEN) {
        heat_show(flame, frame->name);
    } else {
        g_autofree char *term = spell_test("stack", frame->name, action == ACTION_EXCLUDE);
        narrow(app, term);
    }
}

bool flame_act_on_subject(struct flame *flame, struct app *app, enum action action)
{
    if (!flame_profile(flame))
        return false;
    const struct named_frame *frame = flame_panes[flame->pane]->subject(flame);
    if (action == ACTION_CALLS || action == ACTION_WHEN || action == ACTION_INCLUDE ||
        action == ACTION_EXCLUDE) {
        act_on_method(flame, app, action, frame);
    } else if (action == ACTION_LIST_EVENTS) {
        list_events(flame, app, frame);
    } else if (action == ACTION_DETAILS && frame) {
        pager_open(app, "Full name", frame->name);
    } else if (action == ACTION_COPY && frame) {
        g_autofree char *name = safe_text(frame->name);
        app_copy(app, name);
    } else if (action == ACTION_CHOOSE_THREAD && frame && frame->origin == FRAME_OF_THREAD &&
               g_strcmp0(app->focus.feedlets_label, frame->name) != 0) {
        app_remember(app);
        choose_threads(app, flame, frame->name);
    } else {
        return false;
    }
    return true;
}
