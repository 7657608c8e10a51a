#include "index/memory/old_objects.h"
#include "viewer/screen/views/memory/listing.h"
#include "viewer/screen/widgets/pager.h"

#include <inttypes.h>
#include <math.h>

static int64_t object_age(const struct old_object *object)
{
    return object->dumped - object->allocated;
}

static struct spelling spell_object_age(const struct old_object *object)
{
    return spell_span(object_age(object));
}

static void append_path(GString *out, const struct old_objects *old,
                        const struct old_object *object)
{
    g_string_append(out, "\n" PAGER_HEADING "Held by\n");
    for (unsigned i = 0; i < object->path->len; i++) {
        const struct path_link *link = &g_array_index(object->path, struct path_link, i);
        g_string_append(out, link->text == object->holder ? "* " : "  ");
        append_line(out, link->is_static ? "static " : "", link->text);
        if (link->skipped > 0)
            g_string_append_printf(out, "  (%" PRId64 " references left out)\n", link->skipped);
    }
    if (object->root)
        append_line(out, "  root: ", object->root);
    else if (object->path->len == 0)
        g_string_append(out, old->has_paths ? "  No path was found; it may be garbage.\n"
                                            : "  Record with path-to-gc-roots=true.\n");
}

static char *describe_object(const struct listing_maker *maker, const struct old_objects *old,
                             const struct old_object *object)
{
    GString *out = g_string_new(NULL);
    append_line(out, "", or_unknown(object->class_name));
    if (object->size > 0)
        g_string_append_printf(out, "%s, ", spell_bytes((double)object->size).text);
    g_string_append_printf(out, "%s old, allocated at %s", spell_object_age(object).text,
                           spell_time(&maker->job->time_style, object->allocated, 3).text);
    append_line(out, " by ", or_unknown(object->thread));
    append_path(out, old, object);
    g_string_append(out, "\n" PAGER_HEADING "Allocated at\n");
    append_named_stack(out, old->book, object->stack);
    return g_string_free(out, false);
}

static void count_births(const struct axis *axis, const struct old_group *group, double *counts)
{
    for (unsigned i = 0; i < group->objects->len; i++)
        counts[axis_column(axis, ((struct old_object *)group->objects->pdata[i])->allocated)]++;
}

/*
 * A leak is allocated all along, and what warm-up leaves only at the start. The JVM keeps far more
 * early samples than late ones, so each column is the group's share of those from that time.
 */
static struct spelling spell_births(const struct axis *axis, const struct old_group *group,
                                    const double *all)
{
    double shares[SPARKLINE_WIDTH] = {0};
    count_births(axis, group, shares);
    for (unsigned i = 0; i < SPARKLINE_WIDTH; i++)
        shares[i] /= MAX(all[i], 1);
    return spell_sparkline(shares);
}

static void list_groups(const struct listing_maker *maker, const struct old_objects *old)
{
    static const struct grid_column columns[] = {{"Count", FIT_RIGHT, 0},
                                                 {"Oldest", FIT_RIGHT, 0},
                                                 {"Allocated", FIT_LEFT, 0},
                                                 {"Holder or site", FIT_KEEP_END, 0},
                                                 {"Mostly", FIT_KEEP_END, 0}};
    PAGE_SET_COLUMNS(&maker->listing->page, columns);
    maker->listing->page.caption =
        g_strdup_printf("%u samples in the last dump. %s", old->objects->len,
                        old->has_paths    ? "A leak is allocated all along."
                        : old->has_stacks ? "For their holders, use path-to-gc-roots=true."
                                          : "Use settings=profile,path-to-gc-roots=true.");
    struct span span = focus_span(&maker->job->focus, maker->job->snapshot);
    struct axis axis = {span.from, span.to, SPARKLINE_WIDTH};
    double births[SPARKLINE_WIDTH] = {0};
    for (unsigned i = 0; i < old->groups->len; i++)
        count_births(&axis, &g_array_index(old->groups, struct old_group, i), births);
    for (unsigned i = 0; i < MIN(old->groups->len, MOST_LISTED); i++) {
        const struct old_group *group = &g_array_index(old->groups, struct old_group, i);
        listing_add(maker->listing,
                    (const char *[]){spell_count(group->objects->len).text,
                                     spell_object_age(group->objects->pdata[0]).text,
                                     spell_births(&axis, group, births).text,
                                     or_unknown(group->name),
                                     or_unknown(group->typical->class_name)},
                    (double[]){group->objects->len, (double)object_age(group->objects->pdata[0])},
                    (struct lead){.group = g_strdup(or_unknown(group->name)),
                                  .details = describe_object(maker, old, group->typical)});
    }
}

static void list_members(const struct listing_maker *maker, const struct old_objects *old,
                         const struct old_group *group)
{
    static const struct grid_column columns[] = {{"Age", FIT_RIGHT, 0},
                                                 {"Size", FIT_RIGHT, 0},
                                                 {"Class", FIT_KEEP_END, 0},
                                                 {"Site", FIT_KEEP_END, 0},
                                                 {"Thread", FIT_KEEP_BOTH, 0}};
    PAGE_SET_COLUMNS(&maker->listing->page, columns);
    maker->listing->page.caption =
        g_strdup_printf("%s %s", group->is_held ? "Held by" : "From", or_unknown(group->name));
    for (unsigned i = 0; i < MIN(group->objects->len, MOST_LISTED); i++) {
        const struct old_object *object = group->objects->pdata[i];
        listing_add(
            maker->listing,
            (const char *[]){spell_object_age(object).text,
                             object->size > 0 ? spell_bytes((double)object->size).text : "",
                             or_unknown(object->class_name), object->site ? object->site->name : "",
                             or_unknown(object->thread)},
            (double[]){(double)object_age(object), object->size > 0 ? (double)object->size : NAN},
            (struct lead){.type = g_strdup(old->type),
                          .term = g_strdup_printf("allocationTime = %" PRId64, object->allocated),
                          .details = describe_object(maker, old, object)});
    }
}

void list_old_objects(const struct listing_maker *maker)
{
    struct job *job = maker->job;
    g_autoptr(OldObjects) old =
        old_objects_read(job->snapshot, &job->selection, maker->question->jvm_id, &job->progress);
    if (!maker->question->group)
        list_groups(maker, old);
    for (unsigned i = 0; i < old->groups->len && !maker->listing->page.caption; i++) {
        const struct old_group *group = &g_array_index(old->groups, struct old_group, i);
        if (strcmp(or_unknown(group->name), maker->question->group) == 0)
            list_members(maker, old, group);
    }
}
