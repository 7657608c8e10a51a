#include "index/filter/tree.h"

struct filter *filter_compile_in_zone(const char *text, const struct snapshot *snapshot,
                                      GTimeZone *zone, struct mistake *mistake)
{
    static atomic_uint latest_serial;
    g_autoptr(Filter) filter = g_atomic_rc_box_new0(struct filter);
    filter->text = g_strdup(text);
    filter->serial = ++latest_serial;
    filter->zone = zone ? g_time_zone_ref(zone) : NULL;
    filter->failure = g_malloc0(sizeof *filter->failure);
    if (!tree_parse(filter, mistake) || (snapshot && !tree_check(filter, snapshot, mistake)))
        return NULL;
    return g_steal_pointer(&filter);
}

struct filter *filter_compile(const char *text, const struct snapshot *snapshot,
                              struct mistake *mistake)
{
    return filter_compile_in_zone(text, snapshot, NULL, mistake);
}

bool filter_is_well_formed(const char *text, struct mistake *mistake)
{
    g_autofree char *copy = g_strdup(text);
    struct filter filter = {.text = copy};
    bool is_well_formed = tree_parse(&filter, mistake);
    tree_clear(&filter);
    return is_well_formed;
}

struct filter *filter_ref(const struct filter *filter)
{
    return g_atomic_rc_box_acquire((struct filter *)filter);
}

static void filter_clear(gpointer pointer)
{
    struct filter *filter = pointer;
    GError *failure = *filter->failure;
    g_clear_error(&failure);
    g_free((gpointer)filter->failure);
    tree_clear(filter);
    g_clear_pointer(&filter->zone, g_time_zone_unref);
    g_free(filter->text);
}

void filter_unref(struct filter *filter)
{
    g_atomic_rc_box_release_full(filter, filter_clear);
}

const char *filter_text(const struct filter *filter)
{
    return filter->text;
}

uint32_t filter_serial(const struct filter *filter)
{
    return filter->serial;
}

bool filter_check(const struct filter *filter, GError **error)
{
    const GError *failure = filter ? *filter->failure : NULL;
    return !failure || fail(error, TINE_ERROR_FAILED, "filter: %s", failure->message);
}
