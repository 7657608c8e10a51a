#include "index/table/table.h"

struct table *table_new(const struct snapshot *snapshot, const struct selection *selection)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){.snapshot = snapshot,
                            .selection = *selection,
                            .counts = g_new0(_Atomic uint32_t, snapshot->block_count)};
    g_autoptr(Scan) scan = scan_new(snapshot, selection);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        if (!scan_may_match(scan, &snapshot->blocks[i]))
            table->counts[i] = 1;
    return table;
}

void table_free(struct table *table)
{
    g_free(table->counts);
    g_free(table);
}

static _Atomic uint32_t *count_of(const struct table *table, const struct block_ref *ref)
{
    return &table->counts[ref - table->snapshot->blocks];
}

bool table_may_match(const struct table *table, const struct event_type *type,
                     const struct block_ref *ref)
{
    return (type ? ref->type == type : !ref->type->is_derived) && *count_of(table, ref) != 1;
}

bool table_scan_block(const struct table *table, struct scan *scan, const struct block_ref *ref)
{
    if (*count_of(table, ref) == 1)
        return false;
    uint32_t count = scan_block(scan, ref) ? scan->rows.count : 0;
    *count_of(table, ref) = count + 1;
    return count > 0;
}

uint32_t table_count_block(const struct table *table, struct scan *scan,
                           const struct block_ref *ref)
{
    if (*count_of(table, ref) == 0)
        *count_of(table, ref) =
            scan_count_between(scan, ref, table->selection.from, table->selection.to) + 1;
    return *count_of(table, ref) - 1;
}

struct counting {
    struct visitor visitor;
    const struct table *table;
    const struct event_type *type;
    _Atomic uint64_t *counts;
};

static void count_rows(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct counting *counting = (struct counting *)visitor;
    if (!counting->type || ref->type == counting->type)
        counting->counts[ref->type->index] += table_count_block(counting->table, scan, ref);
}

uint64_t *table_count_by_type(const struct table *table, const struct event_type *type,
                              struct progress *progress)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, table->snapshot->types->len + 1);
    struct counting counting = {{count_rows}, table, type, (_Atomic uint64_t *)counts};
    bool is_whole =
        scan_in_parallel(table->snapshot, &table->selection, ONE_VISITOR(&counting), progress);
    return is_whole ? g_steal_pointer(&counts) : NULL;
}

static uint64_t row_bits(const struct table_row *row, unsigned column)
{
    g_auto(ColumnView) view = column_open(row->ref, row->ref->block, column);
    return column_get(&view, row->row);
}

int64_t table_row_ts(const struct table_row *row)
{
    return (int64_t)row_bits(row, COLUMN_TS);
}

struct value table_row_field(const struct table_row *row, const struct field *field)
{
    return (struct value){field, row_bits(row, field->column)};
}

struct value table_row_value(const struct snapshot *snapshot, struct constants *constants,
                             const struct table_row *row, const char *column)
{
    struct attribute attribute;
    if (!table_column_resolve(snapshot, row->ref->layout, column, &attribute))
        return (struct value){0};
    return attribute_read(constants, &attribute, row_bits(row, attribute.field->column));
}
