#include "index/table/walk.h"

struct walk walk_of(const struct table *table, const struct table_order *order,
                    enum direction direction)
{
    bool is_backward = direction == DIRECTION_BACKWARD;
    return (struct walk){.table = table,
                         .type = order->type,
                         .column = table_column_named(table->snapshot, order->type, order->column),
                         .is_falling = order->is_descending != is_backward,
                         .is_backward = is_backward};
}

int walk_compare(const struct walk *walk, const struct place *one, const struct place *other)
{
    int order = key_compare(&one->key, &other->key);
    if (order != 0 && !one->key.is_null && !other->key.is_null)
        return walk->is_falling ? -order : order;
    if (order == 0)
        order = (one->event_id > other->event_id) - (one->event_id < other->event_id);
    return walk->is_backward ? -order : order;
}

struct leg walk_leg(const struct walk *walk, struct key_reader *reader, const struct block_ref *ref)
{
    struct key_bounds bounds = key_reader_bounds(reader, ref);
    const struct packed *ordinals = &ref->block->columns[COLUMN_ORDINAL].values;
    int64_t least_id = block_event_id(ref, (uint64_t)ordinals->least);
    int64_t greatest_id = block_event_id(ref, (uint64_t)ordinals->greatest);
    struct leg leg = {.ref = ref,
                      .is_known = bounds.is_known,
                      .first = {walk->is_falling ? bounds.greatest : bounds.least,
                                walk->is_backward ? greatest_id : least_id},
                      .last = {walk->is_falling ? bounds.least : bounds.greatest,
                               walk->is_backward ? least_id : greatest_id}};
    if (bounds.may_have_null)
        (walk->is_backward ? &leg.first : &leg.last)->key.is_null = true;
    return leg;
}

struct place walk_place_of(const struct walk *walk, const struct table_row *row)
{
    g_autoptr(Scan) scan = scan_new(walk->table->snapshot, &SELECT_ALL);
    g_autoptr(KeyReader) reader = key_reader_new(walk->table->snapshot, &walk->column);
    scan->ref = row->ref;
    scan->rows = (struct rows){.first = row->row, .count = 1};
    key_reader_open(reader, scan);
    key_reader_gather(reader);
    return place_copy(&(struct place){key_reader_key(reader, 0), row->event_id});
}

struct place place_copy(const struct place *place)
{
    struct place copy = *place;
    copy.key.text.bytes = g_memdup2(place->key.text.bytes, place->key.text.length);
    return copy;
}

void place_clear(struct place *place)
{
    g_free((char *)place->key.text.bytes);
}
