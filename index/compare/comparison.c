#include "index/compare/comparison.h"

#include "index/compare/draft.h"
#include "index/compare/extent.h"
#include "index/compare/settings.h"
#include "index/query/recording.h"
#include "index/query/repeated.h"

#include <math.h>

const char *const verdict_names[VERDICT_COUNT] = {"more",  "less",  "changed", "uniform",
                                                  "moved", "noise", "untested"};
const char *const change_subject_names[SUBJECT_COUNT] = {"method", "object", "thread", "pause",
                                                         "total",  "figure", "flag"};

const char *measure_name(unsigned measure)
{
    static const char *const others[] = {"gc", "safepoints", "flags"};
    return measure < MEASURE_GC ? sample_kinds[measure].name : others[measure - MEASURE_GC];
}

bool measures_named(const char *name, unsigned *measures, GError **error)
{
    static const char pauses[] = "pauses";
    *measures = strcmp(name, pauses) == 0 ? PAUSE_MEASURES : 0;
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++) {
        *measures |= strcmp(name, measure_name(measure)) == 0 ? 1U << measure : 0;
        g_string_append_printf(known, "%s, ", measure_name(measure));
    }
    return *measures || fail(error, TINE_ERROR_USAGE, "no kind is called '%s'; there are %sand %s",
                             name, known->str, pauses);
}

static unsigned measures_of(const struct comparison_query *query)
{
    unsigned usual = 1U << SAMPLE_CPU | 1U << SAMPLE_CPU_TIME | 1U << SAMPLE_WALL |
                     1U << SAMPLE_ALLOC | 1U << SAMPLE_LOCK | 1U << SAMPLE_PARK | PAUSE_MEASURES |
                     1U << MEASURE_FLAGS;
    /* Within a trace these may explain a bad stretch; between runs they follow the surroundings. */
    if (query->contrast != CONTRAST_TRACES)
        usual |= 1U << SAMPLE_IO | 1U << SAMPLE_EXCEPTION;
    return (query->measures ? query->measures : usual) | query->required;
}

void comparison_add_needed_types(const struct comparison_query *query, struct type_mask *mask)
{
    unsigned measures = measures_of(query);
    recording_add_needed_types(mask);
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        if (measures & 1U << kind)
            sample_kind_add_types(kind, mask);
    if (measures & PAUSE_MEASURES)
        meanings_add_pause_types(mask);
    if (measures & 1U << MEASURE_FLAGS)
        recorded_flags_add_needed_types(mask);
}

/* Kinds have no unit in common, so this weighs how sure a change is by how much of its kind. */
static double gravity(const struct change *change)
{
    return fabs(change->evidence) * MIN(fabs(change->impact), 1);
}

static int compare_for_listing(gconstpointer left, gconstpointer right)
{
    const struct change *one = left, *other = right;
    /* Figures that are only for information stay with the others of their kind. */
    int order = (int)MIN(one->verdict, VERDICT_NOISE) - (int)MIN(other->verdict, VERDICT_NOISE);
    if (order != 0)
        return order;
    if (!change_is_significant(one))
        return 0;
    if (one->subject != other->subject)
        return (int)one->subject - (int)other->subject;
    return (gravity(one) < gravity(other)) - (gravity(one) > gravity(other));
}

static void compare_measure(struct draft *draft, unsigned measure)
{
    enum contrast contrast = draft->query->contrast;
    if (measure < MEASURE_GC)
        compare_samples(draft, (enum sample_kind)measure);
    else if (measure < MEASURE_FLAGS && contrast != CONTRAST_ROWS)
        compare_pauses(draft, measure);
    else if (measure == MEASURE_FLAGS && contrast == CONTRAST_TRACES)
        compare_flags(draft);
}

struct comparison *comparison_new(const struct comparison_query *query)
{
    struct comparison *comparison = g_atomic_rc_box_new0(struct comparison);
    comparison->changes = g_array_new(false, false, sizeof(struct change));
    comparison->notes = g_ptr_array_new_with_free_func(g_free);
    comparison->texts = g_string_chunk_new(1024);
    g_autoptr(GHashTable) before = settings_read(query->snapshots[BEFORE]);
    g_autoptr(GHashTable) after = settings_read(query->snapshots[AFTER]);
    struct draft draft = {query, comparison, {before, after}, .drift = 1};
    for (enum side side = 0; side < SIDES; side++) {
        g_auto(Extent) extent = extent_of(query, side, NULL);
        comparison->lengths[side] = extent.length;
    }
    unsigned measures = measures_of(query);
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++)
        if (measures & 1U << measure && !progress_is_cancelled(query->progress))
            compare_measure(&draft, measure);
    g_array_sort(comparison->changes, compare_for_listing);
    return comparison;
}

static void comparison_clear(struct comparison *comparison)
{
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        g_clear_pointer(&comparison->stacks[kind], balance_free);
    g_string_chunk_free(comparison->texts);
    g_ptr_array_unref(comparison->notes);
    g_array_unref(comparison->changes);
}

struct comparison *comparison_ref(struct comparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

void comparison_unref(struct comparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, (GDestroyNotify)comparison_clear);
}
