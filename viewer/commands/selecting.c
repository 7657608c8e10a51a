#include "viewer/commands/selecting.h"

#include "index/follower.h"
#include "index/pauses/notices.h"
#include "viewer/output/message.h"

static void tell_if_unmatched(const struct snapshot *snapshot, const char *pattern, bool may_grow)
{
    struct nearest nearest = {.word = pattern};
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type_pattern_matches(pattern, type->name))
            return;
        nearest_offer(&nearest, type->name);
    }
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, 0, 0, "no event type matches %s", pattern);
    mistake_suggest(&mistake, &nearest);
    tell("--events: %s%s", may_grow ? "so far, " : "", mistake.message);
}

static bool is_growing(const struct invocation *invocation)
{
    return invocation->workspace->follower && !follower_has_ended(invocation->workspace->follower);
}

/* One range serves all traces, so it takes all or nothing of one that is on another clock. */
static void tell_of_other_clocks(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        const struct trace_view *trace = &snapshot->traces[i];
        if (trace->clock != CLOCK_NONE &&
            (trace->end_ts < snapshot->start_ts || trace->start_ts > snapshot->end_ts))
            tell("--from and --to cannot narrow %s, which is on another clock; open it alone",
                 trace->trace->operand);
    }
}

static bool select_times(struct invocation *invocation, GError **error)
{
    const struct snapshot *snapshot = invocation->snapshot;
    struct selection *selection = &invocation->selection;
    const char *from = invocation_option(invocation, OPTION_FROM);
    const char *to = invocation_option(invocation, OPTION_TO);
    if ((from && !moment_check(invocation->from, snapshot, error)) ||
        (to && !moment_check(invocation->to, snapshot, error)))
        return false;
    if (from)
        selection->from = moment_resolve(invocation->from, snapshot, invocation->zone);
    if (to)
        selection->to = moment_resolve(invocation->to, snapshot, invocation->zone);
    if (from || to)
        tell_of_other_clocks(snapshot);
    if (selection->from > selection->to)
        return fail(error, TINE_ERROR_USAGE, "--from %s is later than --to %s", from, to);
    if ((selection->from > snapshot->end_ts && !is_growing(invocation)) ||
        selection->to < snapshot->start_ts)
        tell("the time range is outside the trace, which runs from %s to %s",
             spell_date_time(&invocation->time_style, snapshot->start_ts, 3).text,
             spell_date_time(&invocation->time_style, snapshot->end_ts, 3).text);
    return true;
}

/* NULL on failure. Without a snapshot, names are not checked. */
static struct filter *compile_filter(const struct invocation *invocation,
                                     const struct snapshot *snapshot, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_FILTER);
    g_auto(Mistake) mistake = {0};
    struct filter *filter = filter_compile_in_zone(text, snapshot, invocation->zone, &mistake);
    if (!filter)
        fail_with_mistake(error, options[OPTION_FILTER].name, text, &mistake);
    return filter;
}

static void tell_if_undeclared(const struct invocation *invocation)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) checked = filter_compile_in_zone(
        filter_text(invocation->filter), invocation->snapshot, invocation->zone, &mistake);
    if (!checked)
        tell("--filter: so far, %s", mistake.message);
}

static bool select_by_filter(struct invocation *invocation, GError **error)
{
    if (!invocation_option(invocation, OPTION_FILTER))
        return true;
    invocation->filter =
        compile_filter(invocation, is_growing(invocation) ? NULL : invocation->snapshot, error);
    invocation->selection.filter = invocation->filter;
    if (invocation->filter && is_growing(invocation))
        tell_if_undeclared(invocation);
    return invocation->filter != NULL;
}

static void tell_unmatched_types(const struct invocation *invocation)
{
    for (unsigned i = 0; invocation->types && i < invocation->types->patterns->len; i++)
        tell_if_unmatched(invocation->snapshot, invocation->types->patterns->pdata[i],
                          is_growing(invocation));
}

bool invocation_check_names(struct invocation *invocation, GError **error)
{
    if (!invocation->filter)
        return true;
    g_autoptr(Filter) checked = compile_filter(invocation, invocation->snapshot, error);
    return checked != NULL;
}

bool invocation_select(struct invocation *invocation, GError **error)
{
    g_autofree char *clocks = invocation->snapshot->trace_count > 1
                                  ? unrelated_clocks_notice(invocation->snapshot)
                                  : NULL;
    if (clocks)
        tell("%s", clocks);
    invocation->selection = SELECT_ALL;
    invocation->selection.types = invocation->types;
    tell_unmatched_types(invocation);
    return select_times(invocation, error) && select_by_filter(invocation, error);
}
