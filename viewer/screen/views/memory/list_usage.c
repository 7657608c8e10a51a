#include "index/memory/allocation.h"
#include "index/memory/unfreed.h"
#include "index/memory/usage.h"
#include "viewer/screen/views/memory/listing.h"
#include "viewer/screen/widgets/pager.h"

#include <math.h>

static const char *const key_titles[USAGE_KEYS] = {"Class", "Site", "Thread", "Pool"};

struct usage_lister {
    const struct listing_maker *maker;
    const struct usage *usage;
    enum usage_key key, second_key;
    const struct event_type *type;
    const struct sample_source *source;
};

/* A filter's test; `text` may be NULL. */
static char *term_for(const char *attribute, const char *text)
{
    return filter_spell_text(attribute, (struct text){text, text ? strlen(text) : 0}, false);
}

/* A test for all the types that add up with the main one, or NULL if it stands alone. */
static char *spell_types(const struct usage_lister *lister)
{
    const GPtrArray *types = lister->maker->job->snapshot->types;
    g_autoptr(GString) term = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        const struct sample_source *source =
            type->count > 0 ? sample_source_of(type, lister->source->kind) : NULL;
        if (source && source->rank == lister->source->rank)
            g_string_append_printf(term, "%stype = %s", count++ > 0 ? " or " : "", type->name);
    }
    return count > 1 ? g_strdup(term->str) : NULL;
}

/* Such a site also lies under the application's frames, in events that belong to those. */
static bool is_top_of_platform(const struct usage *usage, const struct usage_row *row)
{
    return row->site == frame_book_at(usage->book, row->stack.sites[row->stack.depth - 1].frame) &&
           row->site->origin != FRAME_OF_APPLICATION;
}

static char *spell_group(const struct usage_lister *lister, const struct usage_group *group)
{
    if (lister->key == USAGE_CLASS)
        return term_for(lister->source->object, group->name);
    if (lister->key == USAGE_SITE)
        return term_for(is_top_of_platform(lister->usage, group->heaviest) ? "stackTrace" : "stack",
                        group->name);
    return term_for("thread", group->name);
}

static char *describe_group(const struct usage_lister *lister, const struct usage_group *group)
{
    GString *out = g_string_new(NULL);
    append_line(out, "", or_unknown(group->name));
    g_string_append_printf(out, "%s in %s samples\n", spell_bytes(group->bytes).text,
                           spell_count((int64_t)group->count).text);
    for (enum usage_key key = 0; key < USAGE_POOL; key++)
        if (key != lister->key && group->main_names[key])
            append_line(out,
                        spell("%-6s %6s  ", key_titles[key],
                              spell_percent(group->main_bytes[key] / group->bytes).text)
                            .text,
                        group->main_names[key]);
    g_string_append(out, "\n" PAGER_HEADING "Its heaviest stack\n");
    append_named_stack(out, lister->usage->book, group->heaviest->stack);
    return g_string_free(out, false);
}

static void add_groups(const struct usage_lister *lister)
{
    g_autoptr(GArray) groups = usage_groups(lister->usage, lister->key);
    g_autofree char *types = spell_types(lister);
    for (unsigned i = 0; i < MIN(groups->len, MOST_LISTED); i++) {
        const struct usage_group *group = &g_array_index(groups, struct usage_group, i);
        const char *second = group->main_names[lister->second_key];
        g_autofree char *term = spell_group(lister, group);
        double share = group->bytes / MAX(lister->usage->bytes, 1);
        listing_add(lister->maker->listing,
                    (const char *[]){spell_bytes(group->bytes).text, spell_percent(share).text,
                                     or_unknown(group->name), second ? second : ""},
                    (double[]){round(group->bytes), share},
                    (struct lead){.type = types ? NULL : g_strdup(lister->type->name),
                                  .term = filter_conjoin(types, term),
                                  .details = describe_group(lister, group)});
    }
}

static void choose_keys(struct usage_lister *lister)
{
#define COLUMNS(first, second)                                                      \
    {                                                                               \
        {"Bytes", FIT_RIGHT, 0}, {"Share", FIT_RIGHT, 0}, {first, FIT_KEEP_END, 0}, \
        {                                                                           \
            second, FIT_KEEP_END, 0                                                 \
        }                                                                           \
    }
    static const struct {
        enum usage_key key, second_key;
        struct grid_column columns[4];
    } plans[LISTING_KINDS] = {
        [LISTING_CLASSES] = {USAGE_CLASS, USAGE_SITE, COLUMNS("Class", "Mostly at")},
        [LISTING_SITES] = {USAGE_SITE, USAGE_CLASS, COLUMNS("Site", "Mostly")},
        [LISTING_THREADS] = {USAGE_THREAD, USAGE_SITE, COLUMNS("Thread", "Mostly at")},
        [LISTING_LIVE] = {USAGE_SITE, USAGE_CLASS, COLUMNS("Site", "Mostly")},
        [LISTING_MALLOC] = {USAGE_SITE, USAGE_THREAD, COLUMNS("Site", "Mostly on")}};
#undef COLUMNS
    enum listing_kind kind = lister->maker->question->kind;
    lister->key = plans[kind].key;
    lister->second_key = plans[kind].second_key;
    PAGE_SET_COLUMNS(&lister->maker->listing->page, plans[kind].columns);
}

static char *describe_allocation(const struct listing_maker *maker, const struct usage *usage)
{
    struct job *job = maker->job;
    struct span span = focus_span(&job->focus, job->snapshot);
    g_autoptr(Allocation) allocation =
        allocation_read(job->snapshot, &job->selection, maker->question->jvm_id,
                        &(struct axis){span.from, span.to, 1}, NULL, &job->progress);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "%s allocated, %s/s.", spell_bytes(usage->bytes).text,
        spell_bytes(allocation->total * (double)SECOND / (double)span_length(span)).text);
    if (allocation->carried > usage->bytes / 100)
        g_string_append_printf(text, " %s is in first samples, and may be older.",
                               spell_bytes(allocation->carried).text);
    else
        g_string_append_printf(text, " From %s samples.", spell_count((int64_t)usage->count).text);
    return g_string_free(text, false);
}

void list_usage(const struct listing_maker *maker)
{
    struct job *job = maker->job;
    uint32_t jvm_id = maker->question->jvm_id;
    enum sample_kind kind = listing_samples(maker->question->kind);
    g_autoptr(GArray) unfreed =
        kind == SAMPLE_MALLOC
            ? unfreed_tally(job->snapshot, &job->selection, jvm_id, &job->progress)
            : NULL;
    g_autoptr(GArray) tally =
        unfreed ? NULL : usage_tally(job->snapshot, &job->selection, kind, &job->progress);
    g_autoptr(Usage) usage = usage_of_tally(job->snapshot, jvm_id, unfreed ? unfreed : tally,
                                            maker->question->book, &job->progress);
    struct usage_lister lister = {maker, usage,
                                  .type = main_sample_type(job->snapshot, jvm_id, kind)};
    lister.source = sample_source_of(lister.type, kind);
    choose_keys(&lister);
    add_groups(&lister);
    const char *what = kind == SAMPLE_LIVE ? "still alive at the last dump"
                       : unfreed           ? "allocated and never freed"
                                           : "allocated, whether freed or not";
    maker->listing->page.caption =
        kind == SAMPLE_ALLOC
            ? describe_allocation(maker, usage)
            : g_strdup_printf("%s in %s samples %s.", spell_bytes(usage->bytes).text,
                              spell_count((int64_t)usage->count).text, what);
}
