#include "viewer/screen/narrowing.h"

struct filter *narrowed_filter(struct app *app, const char *term)
{
    const struct filter *old = app->focus.filter;
    g_autofree char *text = filter_conjoin(old ? filter_text(old) : NULL, term);
    g_auto(Mistake) mistake = {0};
    struct filter *filter =
        filter_compile_in_zone(text, app->snapshot, app->options->zone, &mistake);
    if (!filter)
        app_say(app, ROLE_ERROR, "Cannot filter by %s: %s", term, mistake.message);
    return filter;
}

bool narrow(struct app *app, const char *term)
{
    g_autoptr(Filter) filter = narrowed_filter(app, term);
    if (filter)
        focus_set_filter(&app->focus, filter);
    return filter != NULL;
}

bool narrow_as_step(struct app *app, const char *term)
{
    g_autoptr(Filter) filter = narrowed_filter(app, term);
    if (!filter)
        return false;
    app_remember(app);
    focus_set_filter(&app->focus, filter);
    return true;
}

void show_events_of(struct app *app, const char *type)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    if (type)
        g_key_file_set_string(state, VIEW_STATE, "type", type);
    app_show(app, "Events", state);
}
