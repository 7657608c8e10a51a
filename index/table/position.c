/* Counts the rows before a given one. */
#include "index/table/walk.h"

#include "index/workers.h"

struct ranker {
    struct visitor visitor;
    const struct walk *walk;
    const struct place *goal;
    struct key_reader *reader;
    uint64_t count;
    int orders[BLOCK_ROWS]; /* per code */
};

/* Where the key's rows stand: before the goal (negative), after it, or by event_id (0). */
static int order_of(const struct ranker *ranker, struct sort_key key)
{
    struct place place = {key, ranker->goal->event_id};
    return walk_compare(ranker->walk, &place, ranker->goal);
}

static void count_in_block(struct ranker *ranker, const struct scan *scan)
{
    struct key_reader *reader = ranker->reader;
    key_reader_open(reader, scan);
    key_reader_gather(reader);
    for (uint32_t code = 0; reader->is_coded && code < reader->code_count; code++)
        ranker->orders[code] = order_of(ranker, key_reader_entry(reader, code)->key);
    g_auto(ColumnView) ordinals = column_open(scan->ref, scan->ref->block, COLUMN_ORDINAL);
    const struct place goal = *ranker->goal;
    const int sign = ranker->walk->is_falling ? -1 : 1;
    uint64_t count = 0;
    for (uint32_t i = 0; i < scan->rows.count; i++) {
        int64_t cell = reader->cells[i];
        int order;
        if (reader->is_coded)
            order = ranker->orders[cell];
        else if (goal.key.is_null || (reader->has_nulls && reader->is_null[i]))
            order = (reader->has_nulls && reader->is_null[i]) - goal.key.is_null;
        else
            order = sign * ((cell > goal.key.number) - (cell < goal.key.number));
        count += order < 0;
        if (order == 0)
            count += block_event_id(scan->ref, column_get(&ordinals, rows_at(&scan->rows, i))) <
                     goal.event_id;
    }
    ranker->count += count;
}

static void count_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct ranker *ranker = (struct ranker *)visitor;
    const struct walk *walk = ranker->walk;
    if (!table_may_match(walk->table, walk->type, ref))
        return;
    struct leg leg = walk_leg(walk, ranker->reader, ref);
    if (leg.is_known && walk_compare(walk, &leg.first, ranker->goal) >= 0)
        return;
    if (leg.is_known && walk_compare(walk, &leg.last, ranker->goal) < 0)
        ranker->count += table_count_block(walk->table, scan, ref);
    else if (table_scan_block(walk->table, scan, ref))
        count_in_block(ranker, scan);
}

bool table_position(const struct table *table, const struct table_order *order,
                    const struct table_row *row, uint64_t *position, struct progress *progress)
{
    const struct walk walk = walk_of(table, order, DIRECTION_FORWARD);
    g_auto(Place) goal = walk_place_of(&walk, row);
    g_autofree struct ranker *rankers = g_new0(struct ranker, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        rankers[i].visitor.visit = count_block;
        rankers[i].walk = &walk;
        rankers[i].goal = &goal;
        rankers[i].reader = key_reader_new(table->snapshot, &walk.column);
    }
    bool is_whole =
        scan_in_parallel(table->snapshot, &table->selection, EACH_VISITOR(rankers), progress);
    *position = 0;
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        *position += rankers[i].count;
        key_reader_free(rankers[i].reader);
    }
    return is_whole;
}
