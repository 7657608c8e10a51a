#include "index/profile/samples.h"

#include "index/profile/coverage.h"
#include "index/query/row_cursor.h"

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
    struct row_cursor cursor;
    struct sampling *sampling;
    struct sample_objects objects;
    int64_t weights[BLOCK_ROWS];
};

static bool choose_samples(struct row_cursor *cursor, const struct block_ref *ref)
{
    struct sample_walk *walk = (struct sample_walk *)cursor;
    if (!sampling_scan(walk->sampling, cursor->scan, ref, walk->weights))
        return false;
    sample_objects_close(&walk->objects);
    walk->objects = sample_objects_open(sampling_source(walk->sampling, ref), ref);
    return true;
}

struct sample_walk *sample_walk_new(const struct snapshot *snapshot,
                                    const struct selection *selection, enum sample_kind kind,
                                    struct progress *progress)
{
    struct sample_walk *walk = g_new0(struct sample_walk, 1);
    walk->cursor =
        (struct row_cursor){choose_samples, scan_new(snapshot, selection), .progress = progress};
    walk->sampling = sampling_new(snapshot, selection, kind);
    return walk;
}

void sample_walk_free(struct sample_walk *walk)
{
    sample_objects_close(&walk->objects);
    row_cursor_clear(&walk->cursor);
    sampling_free(walk->sampling);
    g_free(walk);
}

bool sample_walk_next(struct sample_walk *walk, struct sample *sample)
{
    struct row_cursor *cursor = &walk->cursor;
    if (!row_cursor_next(cursor))
        return false;
    const struct sample_objects *objects = &walk->objects;
    sample->ref = cursor->ref;
    sample->ordinal = row_cursor_leading(cursor, COLUMN_ORDINAL);
    sample->ts = (int64_t)row_cursor_leading(cursor, COLUMN_TS);
    sample->dur = (int64_t)row_cursor_leading(cursor, COLUMN_DUR);
    sample->weight = walk->weights[cursor->next_place - 1];
    sample->stack = row_cursor_leading(cursor, COLUMN_STACK);
    sample->feedlet = row_cursor_feedlet(cursor);
    sample->object = (struct value){objects->field,
                                    objects->field ? column_get(&objects->view, cursor->row) : 0};
    return true;
}

struct constants *sample_walk_constants(struct sample_walk *walk)
{
    return walk->cursor.scan->constants;
}
