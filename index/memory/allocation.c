#include "index/memory/allocation.h"

#define THROTTLED_TYPE "jdk.ObjectAllocationSample"

enum {
    HEAVY_FIRST_BYTES = 8 << 20
};

const struct event_type *main_sample_type(const struct snapshot *snapshot, uint32_t jvm_id,
                                          enum sample_kind kind)
{
    const struct event_type *main = NULL;
    unsigned main_rank = UINT_MAX;
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        const struct sample_source *source = sample_source_of(type, kind);
        if (source && type_is_of_jvm(type, jvm_id) &&
            (!main || source->rank < main_rank ||
             (source->rank == main_rank && type->count > main->count))) {
            main = type;
            main_rank = source->rank;
        }
    }
    return main;
}

static void add_bytes(struct allocation *allocation, int64_t ts, double bytes)
{
    allocation->bytes[axis_column(&allocation->axis, ts)] += bytes;
    allocation->total += bytes;
}

static void set_aside(struct allocation *allocation, const struct sample *sample)
{
    g_array_append_vals(allocation->heavy_firsts, sample, 1);
    allocation->carried += (double)sample->weight;
    add_bytes(allocation, sample->ts, -(double)sample->weight);
}

static void add_samples(struct allocation *allocation, const struct snapshot *snapshot,
                        struct selection selection, uint32_t jvm_id, struct progress *progress)
{
    const struct event_type *throttled = snapshot_type(snapshot, THROTTLED_TYPE);
    g_autofree struct sample *firsts = g_new0(struct sample, snapshot->feedlet_count + 1);
    selection.from = allocation->axis.from;
    selection.to = allocation->axis.to;
    g_autoptr(SampleWalk) walk = sample_walk_new(snapshot, &selection, SAMPLE_ALLOC, progress);
    for (struct sample sample; sample_walk_next(walk, &sample);) {
        if (sample.ref->jvm_id != jvm_id)
            continue;
        add_bytes(allocation, sample.ts, (double)sample.weight);
        struct sample *first = &firsts[sample.feedlet];
        if (sample.ref->type == throttled && (!first->ref || sample.ts < first->ts))
            *first = sample;
    }
    for (uint32_t id = 0; id <= snapshot->feedlet_count; id++)
        if (firsts[id].weight >= HEAVY_FIRST_BYTES)
            set_aside(allocation, &firsts[id]);
}

struct allocation *allocation_read(const struct snapshot *snapshot,
                                   const struct selection *selection, uint32_t jvm_id,
                                   const struct axis *axis, const struct level *heap,
                                   struct progress *progress)
{
    struct allocation *allocation = g_new(struct allocation, 1);
    *allocation =
        (struct allocation){.axis = *axis,
                            .bytes = g_new0(double, axis->columns),
                            .is_sampled = main_sample_type(snapshot, jvm_id, SAMPLE_ALLOC) != NULL,
                            .heavy_firsts = g_array_new(false, false, sizeof(struct sample))};
    if (allocation->is_sampled) {
        add_samples(allocation, snapshot, *selection, jvm_id, progress);
    } else if (heap) {
        for (unsigned column = 0; column < axis->columns; column++)
            allocation->bytes[column] = heap->cells[column].rise;
        allocation->total = heap->rise;
    }
    return allocation;
}

static int by_feedlet(const void *left, const void *right)
{
    uint32_t first = ((const struct sample *)left)->feedlet;
    uint32_t second = ((const struct sample *)right)->feedlet;
    return (first > second) - (first < second);
}

void allocation_discount(const struct allocation *allocation, int64_t from, int64_t to,
                         GArray *tally)
{
    const GArray *firsts = allocation->heavy_firsts;
    for (unsigned i = 0; firsts->len > 0 && i < tally->len; i++) {
        struct tally_row *row = &g_array_index(tally, struct tally_row, i);
        const struct sample *first = bsearch(&(struct sample){.feedlet = row->feedlet},
                                             firsts->data, firsts->len, sizeof *first, by_feedlet);
        if (first && first->ts >= from && first->ts < to && first->stack == row->stack &&
            first->object.bits == row->object.bits) {
            row->weight -= (double)first->weight;
            row->count--;
        }
    }
}

void allocation_free(struct allocation *allocation)
{
    g_free(allocation->bytes);
    g_array_unref(allocation->heavy_firsts);
    g_free(allocation);
}
