#include "viewer/screen/start.h"

#include "index/model/repeats.h"
#include "index/pauses/notices.h"
#include "index/query/moment.h"
#include "viewer/output/message.h"
#include "viewer/screen/address.h"
#include "viewer/screen/live.h"
#include "viewer/screen/overlays/saving.h"

/* Leaves `ts` alone if there is no text. */
static bool resolve(const struct app *app, const char *text, int64_t *ts, GError **error)
{
    struct moment moment;
    if (text && !(moment_parse(text, &moment, error) && moment_check(moment, app->snapshot, error)))
        return false;
    if (text)
        *ts =
            CLAMP(moment_resolve(moment, app->snapshot, app->options->zone), TS_LEAST, TS_GREATEST);
    return true;
}

bool read_range(const struct app *app, const char *from, const char *to, struct span *range,
                GError **error)
{
    struct span whole = *range = whole_span(app->snapshot);
    if (!resolve(app, from, &range->from, error) || !resolve(app, to, &range->to, error))
        return false;
    *range = (struct span){MAX(range->from, whole.from), MIN(range->to, whole.to)};
    return true;
}

static bool apply_range(struct app *app, GError **error)
{
    struct span range;
    if (!read_range(app, app->options->from, app->options->to, &range, error))
        return false;
    if (range.from >= range.to)
        return fail(error, TINE_ERROR_USAGE, "--from and --to leave none of the trace's %s",
                    spell_length(&app->time_style, span_length(whole_span(app->snapshot))).text);
    focus_set_range(&app->focus, app->snapshot, range);
    return true;
}

static bool apply_filter(struct app *app, GError **error)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter =
        filter_compile_in_zone(app->options->filter, app->snapshot, app->options->zone, &mistake);
    if (!filter && live_is_sliding(app)) {
        app_say(app, ROLE_WARNING, "--filter: so far, %s", mistake.message);
        mistake_clear(&mistake);
        filter = filter_compile_in_zone(app->options->filter, NULL, app->options->zone, &mistake);
    }
    if (!filter)
        return fail_with_mistake(error, "--filter", app->options->filter, &mistake);
    focus_set_filter(&app->focus, filter);
    return true;
}

void say_damaged(struct app *app)
{
    app_say(app, ROLE_ERROR, "%s",
            with_keys("Part of the trace could not be read; {damage} says what was lost."));
}

void start_on_whole_trace(struct app *app)
{
    const struct screen_options *options = app->options;
    if (((options->from || options->to) && !apply_range(app, &app->error)) ||
        (options->filter && !apply_filter(app, &app->error)) ||
        (options->state && !address_apply(app, options->state, &app->error)))
        app->should_quit = true;
    load_marks(app);
    g_autofree char *unrelated = unrelated_clocks_notice(app->snapshot);
    if (unrelated && app->view->ops->shown_by != ACTION_SAFEPOINTS)
        app_say(app, ROLE_WARNING, "%s",
                with_keys("The clocks cannot be related. {safepoints} shows each log without dates "
                          "on its own."));
    g_autofree char *repeats = repeats_notice(app->snapshot);
    if (repeats)
        app_say(app, ROLE_WARNING, "%s.", repeats);
    if (app->snapshot->damage->len > 0)
        say_damaged(app);
}
