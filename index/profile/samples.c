#include "index/profile/samples.h"

#include "index/profile/coverage.h"

#include <math.h>

struct sampling {
    const struct snapshot *snapshot;
    struct coverage coverage;
};

struct sampling *sampling_new(const struct snapshot *snapshot, const struct selection *selection,
                              enum sample_kind kind)
{
    struct sampling *sampling = g_new(struct sampling, 1);
    *sampling = (struct sampling){snapshot, coverage_of(snapshot, selection->types, kind)};
    return sampling;
}

void sampling_free(struct sampling *sampling)
{
    coverage_clear(&sampling->coverage);
    g_free(sampling);
}

bool sampling_has_events(const struct sampling *sampling)
{
    return sampling->coverage.covers->len > 0;
}

const struct sample_source *sampling_source(const struct sampling *sampling,
                                            const struct block_ref *ref)
{
    return sampling->coverage.blocks[ref - sampling->snapshot->blocks].source;
}

static int64_t whole_weight(double weight)
{
    return weight > 0 && weight < (double)DUR_GREATEST ? llround(weight) : 0;
}

static int64_t weight_of(struct value value)
{
    if (value_is_null(value) || field_is_constant(value.field))
        return 0;
    return field_is_real(value.field) ? whole_weight(value_real(value)) : value_integer(value);
}

static void read_weights(const struct scan *scan, const char *name, int64_t *weights)
{
    const struct field *field = name ? layout_field(scan->ref->layout, name) : NULL;
    if (field)
        scan_gather(scan, field->column, (uint64_t *)weights);
    if (field && field->column == COLUMN_DUR)
        return;
    for (uint32_t place = 0; place < scan->rows.count; place++)
        weights[place] = field ? weight_of((struct value){field, (uint64_t)weights[place]}) : 1;
}

static void scale_weights(const struct scan *scan, const char *name, int64_t *weights)
{
    const struct field *field = layout_field(scan->ref->layout, name);
    if (!field || field_is_constant(field))
        return;
    g_auto(ColumnView) factors = column_open(scan->ref, scan->ref->block, field->column);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        struct value factor = {field, column_get(&factors, rows_at(&scan->rows, place))};
        weights[place] = whole_weight((double)weights[place] * value_real(factor));
    }
}

/* With both clocks on, the CPU's samples are those without a state. */
static bool is_of_clock(struct text state, enum sample_clock clock, enum agent_mode mode)
{
    const char *word = mode == AGENT_CPU_AND_WALL ? "DEFAULT" : "SLEEPING";
    bool has_word = state.bytes && memmem(state.bytes, state.length, word, strlen(word));
    if (mode == AGENT_CPU_AND_WALL)
        return has_word == (clock == SAMPLE_CPU_CLOCK);
    return clock == SAMPLE_WALL_CLOCK || !has_word;
}

static void drop_other_clock(const struct scan *scan, const struct covered_block *block,
                             int64_t *weights)
{
    const struct field *field = layout_field(scan->ref->layout, "state");
    if (!field || field->kind != FIELD_TEXT)
        return;
    g_auto(ColumnView) states = column_open(scan->ref, scan->ref->block, field->column);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        uint64_t state = column_get(&states, rows_at(&scan->rows, place));
        if (!is_of_clock(constants_text(scan->constants, state), block->source->clock,
                         block->cover->mode))
            weights[place] = 0;
    }
}

static void drop_shadowed(const struct scan *scan, const struct cover *cover, int64_t *weights)
{
    g_auto(ColumnView) times = column_open(scan->ref, scan->ref->block, COLUMN_TS);
    for (uint32_t place = 0; place < scan->rows.count; place++)
        if (cover_is_shadowed_at(cover, (int64_t)column_get(&times, rows_at(&scan->rows, place))))
            weights[place] = 0;
}

static void keep_weighty(struct scan *scan, int64_t *weights)
{
    uint32_t count = 0;
    while (count < scan->rows.count && weights[count] > 0)
        count++;
    if (count == scan->rows.count)
        return;
    count = 0;
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        scan->list[count] = (uint16_t)rows_at(&scan->rows, place);
        weights[count] = weights[place];
        count += weights[place] > 0;
    }
    scan->rows = (struct rows){.count = count, .list = scan->list};
}

bool sampling_scan(const struct sampling *sampling, struct scan *scan, const struct block_ref *ref,
                   int64_t *weights)
{
    const struct covered_block *block =
        &sampling->coverage.blocks[ref - sampling->snapshot->blocks];
    if (!block->source || !scan_block(scan, ref))
        return false;
    read_weights(scan, block->source->weight, weights);
    if (block->source->factor)
        scale_weights(scan, block->source->factor, weights);
    if (block->source->clock != SAMPLE_ANY_CLOCK && block->cover->mode != AGENT_ABSENT)
        drop_other_clock(scan, block, weights);
    if (block->cover->shadows)
        drop_shadowed(scan, block->cover, weights);
    keep_weighty(scan, weights);
    return scan->rows.count > 0;
}

struct sample_objects sample_objects_open(const struct sample_source *source,
                                          const struct block_ref *ref)
{
    const struct field *field = source->object ? layout_field(ref->layout, source->object) : NULL;
    if (!field || !field_is_constant(field))
        return (struct sample_objects){0};
    return (struct sample_objects){field, column_open(ref, ref->block, field->column)};
}

void sample_objects_close(struct sample_objects *objects)
{
    if (objects->field)
        column_close(&objects->view);
    objects->field = NULL;
}

struct sample_walk {
    struct sampling *sampling;
    struct scan *scan;
    struct progress *progress;
    const struct block_ref *ref; /* NULL between blocks */
    unsigned next_block;
    uint32_t next_place;
    struct column_view leading[COLUMN_END_REMAINDER];
    struct sample_objects objects;
    int64_t weights[BLOCK_ROWS];
};

struct sample_walk *sample_walk_new(const struct snapshot *snapshot,
                                    const struct selection *selection, enum sample_kind kind,
                                    struct progress *progress)
{
    struct sample_walk *walk = g_new0(struct sample_walk, 1);
    walk->sampling = sampling_new(snapshot, selection, kind);
    walk->scan = scan_new(snapshot, selection);
    walk->progress = progress;
    return walk;
}

static void close_block(struct sample_walk *walk)
{
    for (unsigned column = 0; walk->ref && column < G_N_ELEMENTS(walk->leading); column++)
        column_close(&walk->leading[column]);
    sample_objects_close(&walk->objects);
    walk->ref = NULL;
}

void sample_walk_free(struct sample_walk *walk)
{
    close_block(walk);
    scan_free(walk->scan);
    sampling_free(walk->sampling);
    g_free(walk);
}

static bool open_next_block(struct sample_walk *walk)
{
    const struct snapshot *snapshot = walk->sampling->snapshot;
    close_block(walk);
    while (!walk->ref) {
        if (walk->next_block == snapshot->block_count || progress_is_cancelled(walk->progress))
            return false;
        const struct block_ref *ref = &snapshot->blocks[walk->next_block++];
        if (sampling_scan(walk->sampling, walk->scan, ref, walk->weights))
            walk->ref = ref;
    }
    for (unsigned column = 0; column < G_N_ELEMENTS(walk->leading); column++)
        walk->leading[column] = column_open(walk->ref, walk->ref->block, column);
    walk->objects = sample_objects_open(sampling_source(walk->sampling, walk->ref), walk->ref);
    walk->next_place = 0;
    return true;
}

bool sample_walk_next(struct sample_walk *walk, struct sample *sample)
{
    if ((!walk->ref || walk->next_place == walk->scan->rows.count) && !open_next_block(walk))
        return false;
    uint32_t row = rows_at(&walk->scan->rows, walk->next_place);
    const struct column_view *leading = walk->leading;
    const struct sample_objects *objects = &walk->objects;
    *sample = (struct sample){
        .ref = walk->ref,
        .row = row,
        .ordinal = column_get(&leading[COLUMN_ORDINAL], row),
        .ts = (int64_t)column_get(&leading[COLUMN_TS], row),
        .dur = (int64_t)column_get(&leading[COLUMN_DUR], row),
        .weight = walk->weights[walk->next_place++],
        .stack = column_get(&leading[COLUMN_STACK], row),
        .feedlet =
            constants_feedlet(walk->scan->constants, column_get(&leading[COLUMN_THREAD], row)),
        .object = {objects->field, objects->field ? column_get(&objects->view, row) : 0},
    };
    return true;
}

struct constants *sample_walk_constants(struct sample_walk *walk)
{
    return walk->scan->constants;
}
