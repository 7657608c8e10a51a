#include "index/objects/tables.h"

#include "index/objects/early_deaths.h"
#include "index/objects/lifetimes.h"
#include "index/objects/stores.h"
#include "index/sql/columns.h"

#define SIZE(name, text) NUMBER(name, UNIT_BYTES, text)
#define RUN                                                                   \
    COUNT("run", "counts from 1; a file has several if its ids start again"), \
        COUNT("trace_id", "its trace"), COUNT("jvm_id", "its JVM")
#define RUN_CELLS(run)                                                                   \
    sql_integer((run)->number), sql_integer((run)->heap->first_block->trace->index + 1), \
        sql_integer((run)->heap->first_block->jvm_id)

/* Defines the table `name`, whose rows add_`name`() gives for each run. */
#define TABLE(name, description)                                                                 \
    static void fill_##name(const struct sql_subject *subject, struct computed_rows *rows)       \
    {                                                                                            \
        fill_runs(subject, rows, add_##name);                                                    \
    }                                                                                            \
    const struct computed_table name##_table = {                                                 \
        #name,      description, name##_columns, G_N_ELEMENTS(name##_columns), add_needed_types, \
        fill_##name}

struct run {
    const struct heap *heap;
    unsigned number;
    int64_t from, to;
    struct progress *progress;
    struct computed_rows *rows;
};

static void add_needed_types(struct type_mask *mask)
{
    for (enum event_role role = ROLE_BOOT_OBJECT; role <= ROLE_DEATH; role++)
        meanings_add_role_types(role, mask);
}

static void fill_runs(const struct sql_subject *subject, struct computed_rows *rows,
                      void (*add)(const struct run *run))
{
    g_autoptr(GPtrArray) runs = heap_runs(subject->snapshot);
    const struct selection *selection = &subject->selection;
    for (unsigned i = 0; i < runs->len; i++) {
        g_autoptr(Heap) heap =
            heap_load(subject->snapshot, runs->pdata[i], selection, subject->progress);
        add(&(struct run){heap, i + 1, selection->from, selection->to, subject->progress, rows});
    }
}

static bool is_selected(const struct run *run, const struct object *object)
{
    int64_t declared = object->is_boot ? run->heap->start : object->born;
    return object->matches && declared >= run->from && declared < run->to;
}

static const struct sql_column objects_columns[] = {
    COUNT("id", "the number of words allocated before it"),
    SIZE("size", "with its header"),
    MOMENT("born", "the clock at its allocation"),
    MOMENT("died", "when it was last known to be reachable; NULL if its fate is unknown"),
    SIZE("lifetime", "died - born, or 0 if that is below the resolution"),
    TEXT("type", "a JVM descriptor"),
    TEXT("site", "class, method and bytecode index; NULL if its citation was lost"),
    FLAG("is_boot", "the VM started with it"),
    FLAG("is_lower_bound", "it outlived the last scan of the roots"),
    FLAG("is_fate_unknown", "it has no death record"),
    FLAG("is_exact", "the roots were scanned at its allocation"),
    FLAG("is_immortal", "it is in the space that is never collected"),
    MOMENT("collected", "when the collector found it dead"),
    RUN,
};

static void add_objects(const struct run *run)
{
    const struct heap *heap = run->heap;
    for (const struct object *at = heap->objects; at < heap->objects + heap->count; at++) {
        if (!is_selected(run, at))
            continue;
        const struct sql_cell cells[G_N_ELEMENTS(objects_columns)] = {
            sql_integer(object_id(heap, at)),
            sql_integer(at->size),
            sql_integer(at->born),
            sql_integer(at->died),
            at->died == NEVER ? sql_null() : sql_integer(object_lifetime(heap, at)),
            sql_string(heap_name(heap, at->type)),
            sql_string(heap_name(heap, at->site)),
            sql_integer(at->is_boot),
            sql_integer(object_is_survivor(heap, at)),
            sql_integer(at->died == NEVER),
            sql_integer(at->is_exact),
            sql_integer(at->is_immortal),
            sql_integer(object_collected(heap, at)),
            RUN_CELLS(run)};
        computed_rows_add(run->rows, cells);
    }
}

TABLE(objects, "Every object of a GCTrace, with its birth and death");

static const struct sql_column live_heap_columns[] = {
    MOMENT("clock", "bytes allocated, at a point where the roots were scanned"),
    COUNT("live_objects", "reachable then, or of unknown fate; without boot objects"),
    SIZE("live_bytes", "their size"),
    SIZE("occupied_bytes", "allocated and not yet collected"),
    COUNT("object_id", "the allocation at that point: the clock in words"),
    RUN,
};

static void add_live_heap(const struct run *run)
{
    const GArray *points = run->heap->exact_points;
    const int64_t *moments = (const int64_t *)points->data;
    g_autofree struct heap_level *levels = heap_levels(run->heap, moments, points->len);
    for (unsigned i = 0; i < points->len; i++) {
        const struct sql_cell cells[G_N_ELEMENTS(live_heap_columns)] = {
            sql_integer(moments[i]),
            sql_integer(levels[i].live_objects),
            sql_integer(levels[i].live_bytes),
            sql_integer(levels[i].occupied_bytes),
            sql_integer(moments[i] / run->heap->word_bytes),
            RUN_CELLS(run)};
        if (moments[i] >= run->from && moments[i] < run->to)
            computed_rows_add(run->rows, cells);
    }
}

TABLE(live_heap, "The live heap of a GCTrace at each exact allocation");

static const struct sql_column heap_totals_columns[] = {
    SIZE("word_bytes", "an id times this is the clock"),
    COUNT("objects", "allocations"),
    SIZE("allocated_bytes", "their size"),
    COUNT("boot_objects", "declared ones"),
    SIZE("boot_bytes", "their size"),
    COUNT("exact_points", "scans of the roots"),
    SIZE("resolution", "the mean distance between them"),
    COUNT("collections", "without the one at exit"),
    COUNT("unknown_fates", "objects without a death record"),
    COUNT("unknown_deaths", "death records without an object"),
    COUNT("id_gaps", "places where allocation lines were lost"),
    COUNT("stores", "of references"),
    COUNT("null_stores", "of null"),
    COUNT("old_to_young_stores", "of a younger object into an older"),
    COUNT("unknown_stores", "naming an object that was never declared"),
    RUN,
};

static void add_heap_totals(const struct run *run)
{
    const struct heap *heap = run->heap;
    struct store_totals stores = stores_count(heap, INT64_MIN, INT64_MAX, run->progress);
    const struct sql_cell cells[G_N_ELEMENTS(heap_totals_columns)] = {
        sql_integer(heap->word_bytes),
        sql_integer(heap->count - heap->boot_count),
        sql_integer(heap->allocated_bytes),
        sql_integer(heap->boot_count),
        sql_integer(heap->boot_bytes),
        sql_integer(heap->exact_points->len),
        sql_integer(heap_resolution(heap)),
        sql_integer(heap->collections),
        sql_integer(heap->unknown_fates),
        sql_integer(heap->unknown_deaths),
        sql_integer(heap->gaps),
        sql_integer(stores.all),
        sql_integer(stores.null),
        sql_integer(stores.old_to_young),
        sql_integer(stores.unknown),
        RUN_CELLS(run)};
    computed_rows_add(run->rows, cells);
    g_array_unref(stores.pairs);
}

TABLE(heap_totals, "Each whole run of a GCTrace: its resolution, and what it lacks");

#define TALLY                                                                    \
    COUNT("objects", "how many"), SIZE("bytes", "their size"),                   \
        COUNT("lower_bounds", "those that outlived the last scan of the roots"), \
        COUNT("unknown_fates", "those without a death record, taken to live to the end")
#define TALLY_CELLS(tally)                                                                    \
    sql_integer((tally).objects), sql_integer((tally).bytes), sql_integer((tally).survivors), \
        sql_integer((tally).unknown_fates)

static const struct sql_column survival_columns[] = {
    SIZE("age", "the row is of the objects that lived at least this long"),
    TALLY,
    SHARE("object_share", "of all objects"),
    SHARE("byte_share", "of all bytes"),
    FLAG("is_below_resolution", "the trace cannot tell ages this small apart"),
    RUN,
};

static void add_survival(const struct run *run)
{
    g_autoptr(GArray) groups = lifetimes_compute(run->heap, LIFETIMES_OF_ALL, run->from, run->to);
    int64_t resolution = heap_resolution(run->heap);
    for (unsigned bar = 0; groups->len > 0 && bar < AGE_BARS; bar++) {
        const struct lifetimes *group = &g_array_index(groups, struct lifetimes, 0);
        struct tally tally = lifetimes_reaching(group, bar);
        int64_t age = age_bar_start(bar);
        const struct sql_cell cells[G_N_ELEMENTS(survival_columns)] = {
            sql_integer(age),
            TALLY_CELLS(tally),
            sql_real((double)tally.objects / (double)group->all.objects),
            sql_real((double)tally.bytes / (double)MAX(group->all.bytes, 1)),
            sql_integer(age > 0 && (resolution == NEVER || age < resolution)),
            RUN_CELLS(run)};
        computed_rows_add(run->rows, cells);
        if (tally.objects == 0)
            return;
    }
}

TABLE(survival, "How many objects of a GCTrace reach each age");

static const struct sql_column lifetimes_columns[] = {
    TEXT("grouped_by", "type or site"),
    TEXT("name", "the type or the site"),
    TALLY,
    COUNT("long_lived_objects", "those that lived for over a tenth of the run"),
    SIZE("long_lived_bytes", "their size"),
    SIZE("longest", "lifetime"),
    RUN,
};

static void add_lifetimes(const struct run *run)
{
    for (enum lifetime_key key = LIFETIMES_BY_TYPE; key <= LIFETIMES_BY_SITE; key++) {
        g_autoptr(GArray) groups = lifetimes_compute(run->heap, key, run->from, run->to);
        for (unsigned i = 0; i < groups->len; i++) {
            const struct lifetimes *group = &g_array_index(groups, struct lifetimes, i);
            const struct sql_cell cells[G_N_ELEMENTS(lifetimes_columns)] = {
                sql_string(key == LIFETIMES_BY_TYPE ? "type" : "site"),
                sql_string(heap_name(run->heap, group->name)),
                TALLY_CELLS(group->all),
                sql_integer(group->long_lived.objects),
                sql_integer(group->long_lived.bytes),
                sql_integer(group->longest),
                RUN_CELLS(run)};
            computed_rows_add(run->rows, cells);
        }
    }
}

TABLE(lifetimes, "The objects of a GCTrace by type and by site");

static const struct sql_column old_to_young_columns[] = {
    TEXT("source_type", "of the older object"),
    FLAG("is_from_boot", "the older object is in the boot image"),
    TEXT("target_type", "of the younger"),
    COUNT("stores", "how many"),
    SIZE("widest", "the greatest difference in age"),
    RUN,
};

static void add_old_to_young(const struct run *run)
{
    g_autoptr(GArray) pairs = stores_count(run->heap, run->from, run->to, run->progress).pairs;
    for (unsigned i = 0; i < pairs->len; i++) {
        const struct old_to_young *pair = &g_array_index(pairs, struct old_to_young, i);
        const struct sql_cell cells[G_N_ELEMENTS(old_to_young_columns)] = {
            sql_string(heap_name(run->heap, pair->source_type)),
            sql_integer(pair->is_from_boot),
            sql_string(heap_name(run->heap, pair->target_type)),
            sql_integer(pair->count),
            sql_integer(pair->widest),
            RUN_CELLS(run)};
        computed_rows_add(run->rows, cells);
    }
}

TABLE(old_to_young, "Stores of younger objects into older ones, by the types of both");

static const struct sql_column early_deaths_columns[] = {
    COUNT("id", "the object"),
    TEXT("type", "its type"),
    MOMENT("died", "as recorded"),
    MOMENT("reachable_until", "as the stores show"),
    SIZE("too_early_by", "the difference"),
    COUNT("holder_id", "the object that still pointed to it"),
    TEXT("holder_type", "its type"),
    RUN,
};

static void add_early_deaths(const struct run *run)
{
    const struct heap *heap = run->heap;
    g_autoptr(GArray) found = early_deaths_find(heap, run->progress);
    for (unsigned i = 0; i < found->len; i++) {
        const struct early_death *early = &g_array_index(found, struct early_death, i);
        const struct object *object = &heap->objects[early->object];
        const struct object *holder = &heap->objects[early->holder];
        const struct sql_cell cells[G_N_ELEMENTS(early_deaths_columns)] = {
            sql_integer(object_id(heap, object)),
            sql_string(heap_name(heap, object->type)),
            sql_integer(object->died),
            sql_integer(early->reachable_until),
            sql_integer(early->reachable_until - object->died),
            sql_integer(object_id(heap, holder)),
            sql_string(heap_name(heap, holder->type)),
            RUN_CELLS(run)};
        if (is_selected(run, object))
            computed_rows_add(run->rows, cells);
    }
}

TABLE(early_deaths, "Objects stamped dead while one with a later stamp pointed to them");
