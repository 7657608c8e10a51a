#include "index/profile/coverage.h"

#include "index/model/column.h"
#include "index/model/constants.h"
#include "index/query/time_range.h"

#define AGENT_PRODUCER "async-profiler"

enum {
    /* Consecutive chunks can overlap by this much without holding the same events. */
    SEAM_NANOSECONDS = 1000000,
    /* Added to a rank where CPU samples are just the wall-clock ones of running threads. */
    STAND_IN_RANK = 100
};

static bool text_is(struct constants *constants, uint64_t id, const char *string)
{
    struct text text = constants_text(constants, id);
    return text.bytes && text.length == strlen(string) &&
           memcmp(text.bytes, string, text.length) == 0;
}

static enum agent_mode mode_in_settings(struct constants *constants, const struct block_ref *ref,
                                        enum agent_mode mode)
{
    const struct field *name = layout_field(ref->layout, "name");
    const struct field *value = layout_field(ref->layout, "value");
    if (!name || !value || name->kind != FIELD_TEXT || value->kind != FIELD_TEXT)
        return mode;
    g_auto(ColumnView) names = column_open(ref, ref->block, name->column);
    g_auto(ColumnView) values = column_open(ref, ref->block, value->column);
    for (uint32_t row = 0; row < ref->block->rows && mode != AGENT_WALL; row++) {
        uint64_t id = column_get(&names, row);
        if (text_is(constants, id, "event") && text_is(constants, column_get(&values, row), "wall"))
            mode = AGENT_WALL;
        else if (text_is(constants, id, "wall"))
            mode = AGENT_CPU_AND_WALL;
    }
    return mode;
}

/*
 * `first` to `end` are the blocks of one chunk. Some releases write their settings only in a file's
 * first chunk, so one without any goes on in the mode of the agent's chunk before.
 */
static enum agent_mode read_mode(struct constants *constants, const struct block_ref *first,
                                 const struct block_ref *end, enum agent_mode before)
{
    if (!first->chunk->producer || !g_str_has_prefix(first->chunk->producer, AGENT_PRODUCER))
        return AGENT_ABSENT;
    enum agent_mode mode = AGENT_ABSENT;
    for (const struct block_ref *ref = first; ref < end; ref++)
        if (strcmp(ref->type->name, SETTING_TYPE) == 0)
            mode = mode_in_settings(constants, ref, MAX(mode, AGENT_CPU));
    return mode == AGENT_ABSENT ? before : mode;
}

static bool gives_samples(const struct sample_source *source, const struct block_ref *ref,
                          enum agent_mode mode)
{
    if (!source || (source->weight && !layout_field(ref->layout, source->weight)))
        return false;
    return source->clock != SAMPLE_WALL_CLOCK || mode == AGENT_WALL || mode == AGENT_CPU_AND_WALL;
}

/* Between equal sources an agent's comes first, since somebody ran it on purpose. */
static unsigned rank_of(const struct sample_source *source, enum agent_mode mode)
{
    bool stands_in = source->clock == SAMPLE_CPU_CLOCK && mode == AGENT_WALL;
    return 2 * source->rank + (mode == AGENT_ABSENT) + (stands_in ? STAND_IN_RANK : 0);
}

static void cover_free(struct cover *cover)
{
    g_clear_pointer(&cover->shadows, g_array_unref);
    g_free(cover);
}

static struct cover *find_cover(GPtrArray *covers, const struct cover *wanted)
{
    for (unsigned i = covers->len; i-- > 0;) {
        struct cover *cover = covers->pdata[i];
        if (cover->chunk != wanted->chunk)
            break;
        if (cover->rank == wanted->rank)
            return cover;
    }
    g_ptr_array_add(covers, g_memdup2(wanted, sizeof *wanted));
    return covers->pdata[covers->len - 1];
}

/* By event_type.index. */
static const struct sample_source **choose_sources(const struct snapshot *snapshot,
                                                   const struct type_mask *types,
                                                   enum sample_kind kind)
{
    const struct sample_source **sources =
        g_new0(const struct sample_source *, snapshot->types->len);
    bool has_timed = false;
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type->count > 0 && type_mask_has(types, type->name))
            sources[i] = sample_source_of(type, kind);
        has_timed |= sources[i] && !sources[i]->is_total;
    }
    for (unsigned i = 0; has_timed && i < snapshot->types->len; i++)
        if (sources[i] && sources[i]->is_total)
            sources[i] = NULL;
    return sources;
}

static void cover_blocks(struct coverage *coverage, const struct snapshot *snapshot,
                         const struct sample_source *const *sources)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    const struct block_ref *blocks = snapshot->blocks;
    enum agent_mode latest = AGENT_CPU;
    for (unsigned first = 0, end = 0; first < snapshot->block_count; first = end) {
        while (end < snapshot->block_count && blocks[end].chunk == blocks[first].chunk)
            end++;
        if (first > 0 && blocks[first - 1].trace != blocks[first].trace)
            latest = AGENT_CPU;
        enum agent_mode mode = read_mode(constants, blocks + first, blocks + end, latest);
        latest = mode == AGENT_ABSENT ? latest : mode;
        constants_trim(constants);
        for (unsigned i = first; i < end; i++) {
            const struct block_ref *ref = &blocks[i];
            const struct sample_source *source = sources[ref->type->index];
            if (!gives_samples(source, ref, mode))
                continue;
            struct cover wanted = {ref->chunk, ref->trace->index, rank_of(source, mode),
                                   ref->jvm_id, .mode = mode};
            coverage->blocks[i] =
                (struct covered_block){source, find_cover(coverage->covers, &wanted)};
        }
    }
}

static bool is_better(const struct cover *left, const struct cover *right)
{
    if (left->rank != right->rank)
        return left->rank < right->rank;
    if (left->trace_index != right->trace_index)
        return left->trace_index < right->trace_index;
    return left->chunk < right->chunk;
}

static void add_shadow(struct cover *cover, int64_t from, int64_t to)
{
    if (!cover->shadows)
        cover->shadows = g_array_new(false, false, sizeof(struct time_range));
    g_array_append_val(cover->shadows, ((struct time_range){from, to}));
}

static bool is_wholly_shadowed(const struct cover *cover)
{
    const struct time_range *last =
        cover->shadows ? &g_array_index(cover->shadows, struct time_range, cover->shadows->len - 1)
                       : NULL;
    return last && last->from == INT64_MIN && last->to == INT64_MAX;
}

/* A chunk also holds events that began before it, and they go with its start. */
static void cast_shadow(const struct cover *better, struct cover *worse)
{
    const struct chunk *over = better->chunk;
    const struct chunk *under = worse->chunk;
    if (!is_wholly_shadowed(worse))
        add_shadow(worse, over->start_ts <= under->start_ts ? INT64_MIN : over->start_ts,
                   over->end_ts >= under->end_ts ? INT64_MAX : over->end_ts + 1);
}

static int by_jvm_and_start(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const struct cover *left = *(struct cover *const *)left_pointer;
    const struct cover *right = *(struct cover *const *)right_pointer;
    if (left->jvm_id != right->jvm_id)
        return left->jvm_id < right->jvm_id ? -1 : 1;
    return (left->chunk->start_ts > right->chunk->start_ts) -
           (left->chunk->start_ts < right->chunk->start_ts);
}

/* `later` starts no sooner. Only a wall clock tells that two chunks are about the same time. */
static bool overlap(const struct cover *earlier, const struct cover *later)
{
    if (earlier->chunk == later->chunk)
        return true;
    return earlier->jvm_id == later->jvm_id && earlier->chunk->clock == CLOCK_WALL &&
           saturating_add(later->chunk->start_ts, SEAM_NANOSECONDS) < earlier->chunk->end_ts;
}

static void shadow_overlaps(GPtrArray *covers)
{
    for (unsigned i = 0; i < covers->len; i++) {
        struct cover *earlier = covers->pdata[i];
        for (unsigned j = i + 1;
             j < covers->len && !is_wholly_shadowed(earlier) && overlap(earlier, covers->pdata[j]);
             j++) {
            struct cover *later = covers->pdata[j];
            if (is_better(earlier, later))
                cast_shadow(earlier, later);
            else
                cast_shadow(later, earlier);
        }
    }
}

/* Keeps, for each JVM, the last cover of the best rank. */
static void shadow_earlier_censuses(GPtrArray *covers)
{
    struct cover *kept = NULL;
    for (unsigned i = 0; i < covers->len; i++) {
        struct cover *cover = covers->pdata[i];
        bool is_same_jvm = kept && kept->jvm_id == cover->jvm_id;
        bool is_worse = is_same_jvm && cover->rank > kept->rank;
        if (is_same_jvm)
            add_shadow(is_worse ? cover : kept, INT64_MIN, INT64_MAX);
        kept = is_worse ? kept : cover;
    }
}

struct coverage coverage_of(const struct snapshot *snapshot, const struct type_mask *types,
                            enum sample_kind kind)
{
    struct coverage coverage = {g_new0(struct covered_block, snapshot->block_count),
                                g_ptr_array_new_with_free_func((GDestroyNotify)cover_free)};
    g_autofree const struct sample_source **sources = choose_sources(snapshot, types, kind);
    cover_blocks(&coverage, snapshot, sources);
    g_ptr_array_sort(coverage.covers, by_jvm_and_start);
    if (sample_kinds[kind].is_census)
        shadow_earlier_censuses(coverage.covers);
    else
        shadow_overlaps(coverage.covers);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        if (coverage.blocks[i].source && is_wholly_shadowed(coverage.blocks[i].cover))
            coverage.blocks[i].source = NULL;
    return coverage;
}

void coverage_clear(struct coverage *coverage)
{
    g_free(coverage->blocks);
    g_ptr_array_unref(coverage->covers);
}

bool cover_is_shadowed_at(const struct cover *cover, int64_t ts)
{
    for (unsigned i = 0; cover->shadows && i < cover->shadows->len; i++) {
        const struct time_range *shadow = &g_array_index(cover->shadows, struct time_range, i);
        if (ts >= shadow->from && ts < shadow->to)
            return true;
    }
    return false;
}
