#include "index/model/snapshot.h"

#include "index/model/jvms.h"
#include "index/model/repeats.h"
#include "index/store/parcel.h"

static void event_type_free(struct event_type *type)
{
    g_ptr_array_unref(type->layouts);
    g_ptr_array_unref(type->blocks);
    g_free(type);
}

static void add_layout(struct snapshot *snapshot, struct layout *layout, uint64_t count)
{
    if (layout->shape != SHAPE_EVENT) {
        const struct layout *known = snapshot_struct(snapshot, layout->name);
        if (!known || known->field_count < layout->field_count)
            g_hash_table_insert(snapshot->struct_by_name, (char *)layout->name, layout);
        return;
    }
    struct event_type *type = g_hash_table_lookup(snapshot->type_by_name, layout->name);
    if (!type) {
        type = g_new(struct event_type, 1);
        *type = (struct event_type){.name = layout->name,
                                    .layouts = g_ptr_array_new(),
                                    .blocks = g_ptr_array_new(),
                                    .meaning = meaning_of(layout->name)};
        g_ptr_array_add(snapshot->types, type);
        g_hash_table_insert(snapshot->type_by_name, (char *)type->name, type);
    }
    type->label = type->label ? type->label : layout->label;
    type->description = type->description ? type->description : layout->description;
    type->category = type->category ? type->category : layout->category;
    type->count += count;
    type->is_derived |= layout->is_derived;
    snapshot->event_count += layout->is_derived ? 0 : count;
    g_ptr_array_add(type->layouts, layout);
}

/* The time that some chunks cover. Only those with the best kind of clock among them count. */
struct coverage {
    const struct chunk *first; /* of those that count; NULL while there is none */
    int64_t start_ts, end_ts;
    enum clock clock; /* of the last */
};

static int clock_rank(enum clock clock)
{
    return (clock != CLOCK_NONE) + (clock == CLOCK_WALL);
}

static void cover(struct coverage *coverage, const GArray *chunks)
{
    for (unsigned i = 0; i < chunks->len; i++) {
        const struct chunk *chunk = &g_array_index(chunks, struct chunk, i);
        if (chunk->is_dropped || clock_rank(chunk->clock) < clock_rank(coverage->clock))
            continue;
        if (!coverage->first || clock_rank(chunk->clock) > clock_rank(coverage->clock))
            *coverage = (struct coverage){chunk, chunk->start_ts, chunk->end_ts, chunk->clock};
        coverage->start_ts = MIN(coverage->start_ts, chunk->start_ts);
        coverage->end_ts = MAX(coverage->end_ts, chunk->end_ts);
        coverage->clock = chunk->clock;
    }
}

static void describe_trace(struct trace_view *view)
{
    struct coverage coverage = {0};
    cover(&coverage, view->chunks);
    view->start_ts = coverage.start_ts;
    view->end_ts = coverage.end_ts;
    view->clock = coverage.clock;
    g_autoptr(GPtrArray) producers = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < view->chunks->len; i++) {
        const struct chunk *chunk = &g_array_index(view->chunks, struct chunk, i);
        if (chunk->producer && g_hash_table_add(listed, (char *)chunk->producer))
            g_ptr_array_add(producers, (char *)chunk->producer);
    }
    view->producer = producers->len > 0 ? g_strjoinv(" + ", (char **)producers->pdata) : NULL;
}

static void add_blocks(struct snapshot *snapshot, const struct trace_view *view, GArray *refs)
{
    const struct catalog *catalog = view->trace->catalog;
    const GPtrArray *blocks = catalog->blocks;
    g_autofree const struct event_type **types =
        g_new0(const struct event_type *, view->layouts->len);
    for (unsigned i = 0; i < blocks->len; i++) {
        struct block_ref ref = {.block = blocks->pdata[i], .trace = view};
        ref.layout = view->layouts->pdata[ref.block->layout];
        if (!types[ref.block->layout])
            types[ref.block->layout] = snapshot_type(snapshot, ref.layout->name);
        ref.type = types[ref.block->layout];
        ref.chunk =
            &g_array_index(view->chunks, struct chunk, ref.block->chunk - catalog->chunks_dropped);
        g_array_append_val(refs, ref);
    }
}

static void add_trace(struct snapshot *snapshot, struct trace_view *view, GArray *refs)
{
    struct catalog *catalog = view->trace->catalog;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    view->format = catalog->format;
    view->layouts = g_ptr_array_new();
    g_ptr_array_extend(view->layouts, catalog->layouts, NULL, NULL);
    view->chunks = g_array_copy(catalog->chunks);
    view->tally_count = catalog->tallies->len;
    /* There can be millions, so they are shared once nothing changes them. */
    bool is_final = !view->trace->is_followed && view->trace->is_indexed;
    view->feedlets = is_final ? g_array_ref(catalog->feedlets) : g_array_copy(catalog->feedlets);
    view->pages = g_array_copy(catalog->pages);
    view->properties = g_array_copy(catalog->properties);
    view->parcels = g_ptr_array_new_full(catalog->parcels->len, (GDestroyNotify)parcel_unref);
    for (unsigned i = 0; i < catalog->parcels->len; i++)
        g_ptr_array_add(view->parcels, parcel_ref(catalog->parcels->pdata[i]));
    snapshot->events_dropped += catalog->events_dropped;
    view->feedlets_before = snapshot->feedlet_count;
    snapshot->feedlet_count += view->feedlets->len;
    view->jvm_ids = g_array_new(false, false, sizeof(uint32_t));
    g_array_set_size(view->jvm_ids, catalog->jvms->len);
    g_array_append_vals(snapshot->jvms, catalog->jvms->data, catalog->jvms->len);
    for (unsigned i = 0; i < view->layouts->len; i++)
        add_layout(snapshot, view->layouts->pdata[i],
                   g_array_index(catalog->event_counts, uint64_t, i));
    for (unsigned i = 0; i < catalog->damage->len; i++)
        g_ptr_array_add(snapshot->damage,
                        g_strconcat(trace_name(view->trace), catalog->damage->pdata[i], NULL));
    describe_trace(view);
    add_blocks(snapshot, view, refs);
}

/* Until now snapshot->jvms has held the JVMs of each trace in turn. */
static void number_jvms(struct snapshot *snapshot, const uint32_t *originals)
{
    g_autofree uint32_t *ids = jvms_unite(snapshot->jvms, originals);
    unsigned next = 0;
    for (unsigned i = 0; i < snapshot->trace_count; i++)
        for (unsigned jvm = 0; jvm < snapshot->traces[i].jvm_ids->len; jvm++)
            g_array_index(snapshot->traces[i].jvm_ids, uint32_t, jvm) = ids[next++];
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        struct block_ref *ref = &snapshot->blocks[i];
        ref->jvm_id = g_array_index(ref->trace->jvm_ids, uint32_t, ref->chunk->jvm);
    }
}

static void find_span(struct snapshot *snapshot)
{
    struct coverage coverage = {0};
    for (unsigned i = 0; i < snapshot->trace_count; i++)
        cover(&coverage, snapshot->traces[i].chunks);
    snapshot->start_ts = coverage.start_ts;
    snapshot->end_ts = coverage.end_ts;
    snapshot->zone_offset = coverage.first ? coverage.first->zone_offset : 0;
}

static int compare_type_names(gconstpointer left, gconstpointer right)
{
    return strcmp((*(struct event_type *const *)left)->name,
                  (*(struct event_type *const *)right)->name);
}

struct snapshot *snapshot_take(struct workspace *workspace)
{
    static atomic_uint latest_serial;
    struct snapshot *snapshot = g_atomic_rc_box_new0(struct snapshot);
    snapshot->serial = ++latest_serial;
    snapshot->trace_count = workspace->trace_count;
    snapshot->traces = g_new0(struct trace_view, workspace->trace_count);
    snapshot->types = g_ptr_array_new_with_free_func((GDestroyNotify)event_type_free);
    snapshot->jvms = g_array_new(false, false, sizeof(struct jvm));
    snapshot->damage = g_ptr_array_new_with_free_func(g_free);
    snapshot->type_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    snapshot->struct_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *refs = g_array_new(false, false, sizeof(struct block_ref));
    for (unsigned i = 0; i < workspace->trace_count; i++) {
        snapshot->traces[i] = (struct trace_view){.index = i, .trace = &workspace->traces[i]};
        add_trace(snapshot, &snapshot->traces[i], refs);
    }
    g_autofree uint32_t *originals = repeats_leave_out(snapshot, refs);
    snapshot->block_count = refs->len;
    snapshot->blocks = (struct block_ref *)(void *)g_array_free(refs, false);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        g_ptr_array_add(snapshot->blocks[i].type->blocks, &snapshot->blocks[i]);
    g_ptr_array_sort(snapshot->types, compare_type_names);
    for (unsigned i = 0; i < snapshot->types->len; i++)
        ((struct event_type *)snapshot->types->pdata[i])->index = i;
    number_jvms(snapshot, originals);
    find_span(snapshot);
    return snapshot;
}

struct snapshot *snapshot_ref(struct snapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

static void snapshot_clear(struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        struct trace_view *view = &snapshot->traces[i];
        GArray *arrays[] = {view->chunks, view->feedlets, view->pages, view->properties,
                            view->jvm_ids};
        for (size_t array = 0; array < G_N_ELEMENTS(arrays); array++)
            g_array_unref(arrays[array]);
        g_ptr_array_unref(view->layouts);
        g_ptr_array_unref(view->parcels);
        g_free(view->producer);
    }
    g_free(snapshot->traces);
    g_free(snapshot->blocks);
    g_ptr_array_unref(snapshot->types);
    g_array_unref(snapshot->jvms);
    g_ptr_array_unref(snapshot->damage);
    g_hash_table_unref(snapshot->type_by_name);
    g_hash_table_unref(snapshot->struct_by_name);
}

void snapshot_unref(struct snapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, (GDestroyNotify)snapshot_clear);
}

const struct event_type *snapshot_type(const struct snapshot *snapshot, const char *name)
{
    return g_hash_table_lookup(snapshot->type_by_name, name);
}

const struct layout *snapshot_struct(const struct snapshot *snapshot, const char *type_name)
{
    return type_name ? g_hash_table_lookup(snapshot->struct_by_name, type_name) : NULL;
}

const struct trace_view *snapshot_feedlet_trace(const struct snapshot *snapshot, uint32_t id)
{
    const struct trace_view *view = snapshot->traces;
    while (id > view->feedlets_before + view->feedlets->len)
        view++;
    return view;
}

const struct feedlet *snapshot_feedlet(const struct snapshot *snapshot, uint32_t id)
{
    const struct trace_view *view = snapshot_feedlet_trace(snapshot, id);
    return &g_array_index(view->feedlets, struct feedlet, id - view->feedlets_before - 1);
}
