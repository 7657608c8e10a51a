#include "index/memory/levels.h"

#include "index/filter/filter.h"
#include "index/model/describe.h"
#include "index/query/row_cursor.h"
#include "parser/id_table.h"

enum {
    MARGIN_ROWS = 64, /* read on each side of the axis, to find each level's neighbouring reading */
    MOST_LEVELS = 128
};

struct level_source {
    enum level_kind kind;
    const char *type, *attribute;
    const char *selector, *selected; /* with a selector alone, each of its texts is a level */
    const char *subtracted;
};

static const struct level_source sources[] = {
    {LEVEL_FLOOR, "jdk.GCHeapSummary", "heapUsed", "when", .selected = "After GC"},
    {LEVEL_FLOOR, "hotspot.HeapUsage", "heapUsed", "when", .selected = "After GC"},
    {LEVEL_HEAP, "jdk.GCHeapSummary", .attribute = "heapUsed"},
    {LEVEL_HEAP, "hotspot.HeapUsage", .attribute = "heapUsed"},
    {LEVEL_COMMITTED, "jdk.GCHeapSummary", .attribute = "heapSpace.committedSize"},
    {LEVEL_COMMITTED, "hotspot.GCPause", .attribute = "heapCapacity"},
    {LEVEL_HEAP_LIMIT, "jdk.GCHeapConfiguration", .attribute = "maxSize"},
    {LEVEL_RESIDENT, "jdk.ResidentSetSize", .attribute = "size"},
    {LEVEL_CONTAINER, "jdk.ContainerMemoryUsage", .attribute = "memoryUsage"},
    {LEVEL_TRACKED, "jdk.NativeMemoryUsageTotal", .attribute = "committed"},
    {LEVEL_METASPACE, "jdk.MetaspaceSummary", "metaspace.used", "when", .selected = "After GC"},
    {LEVEL_DIRECT, "jdk.DirectBufferStatistics", .attribute = "memoryUsed"},
    {LEVEL_CLASSES, "jdk.ClassLoadingStatistics", "loadedClassCount",
     .subtracted = "unloadedClassCount"},
    {LEVEL_THREADS, "jdk.JavaThreadStatistics", .attribute = "activeCount"},
    {LEVEL_CATEGORY, "jdk.NativeMemoryUsage", "committed", .selector = "type"},
};

static const char *const names[LEVEL_KINDS] = {
    [LEVEL_FLOOR] = "Heap after GC",      [LEVEL_HEAP] = "Heap used",
    [LEVEL_COMMITTED] = "Heap committed", [LEVEL_HEAP_LIMIT] = "Heap limit",
    [LEVEL_RESIDENT] = "Resident set",    [LEVEL_CONTAINER] = "Container",
    [LEVEL_TRACKED] = "NMT total",        [LEVEL_METASPACE] = "Metaspace",
    [LEVEL_DIRECT] = "Direct buffers",    [LEVEL_CLASSES] = "Classes",
    [LEVEL_THREADS] = "Threads",          [LEVEL_CATEGORY] = "NMT: "};

bool type_is_of_jvm(const struct event_type *type, uint32_t jvm_id)
{
    for (unsigned i = 0; i < type->blocks->len; i++)
        if (((const struct block_ref *)type->blocks->pdata[i])->jvm_id == jvm_id)
            return true;
    return false;
}

void levels_add_needed_types(struct type_mask *mask)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        type_mask_add(mask, sources[i].type);
}

/* const struct block_ref, in no order. */
static GPtrArray *find_blocks(const struct snapshot *snapshot, const struct level_source *source,
                              uint32_t jvm_id)
{
    GPtrArray *blocks = g_ptr_array_new();
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (strcmp(current_type_name(type->name), source->type) != 0)
            continue;
        for (unsigned place = 0; place < type->blocks->len; place++)
            if (((const struct block_ref *)type->blocks->pdata[place])->jvm_id == jvm_id)
                g_ptr_array_add(blocks, type->blocks->pdata[place]);
    }
    return blocks;
}

bool levels_exist(const struct snapshot *snapshot, uint32_t jvm_id)
{
    for (size_t source = 0; source < G_N_ELEMENTS(sources); source++) {
        g_autoptr(GPtrArray) blocks = find_blocks(snapshot, &sources[source], jvm_id);
        if (blocks->len > 0)
            return true;
    }
    return false;
}

static void add_rise(struct level *level, unsigned column, double rise)
{
    level->cells[column].rise += rise;
    level->rise += rise;
}

/* Shares the rise among the columns between two readings, and draws the line through them. */
static void join(struct level *level, struct level_point before, struct level_point after)
{
    const struct axis *axis = &level->axis;
    if (after.ts < axis->from || before.ts >= axis->to)
        return;
    double length = (double)(after.ts - before.ts);
    double change = after.value - before.value;
    unsigned first = axis_column(axis, before.ts);
    unsigned last = axis_column(axis, after.ts);
    if (first == last && before.ts >= axis->from && after.ts < axis->to) {
        add_rise(level, first, MAX(change, 0));
        return;
    }
    for (unsigned column = first; column <= last; column++) {
        struct level_cell *cell = &level->cells[column];
        int64_t from = MAX(axis_time(axis, column), before.ts);
        int64_t to = MAX(MIN(axis_time(axis, column + 1), after.ts), from);
        add_rise(level, column, MAX(change, 0) * (length > 0 ? (double)(to - from) / length : 1));
        if (cell->readings == 0 && length > 0)
            cell->greatest = cell->least.value =
                before.value + change * (double)(from - before.ts) / length;
    }
}

/* A reading that goes back in time is from a second source that covers the same stretch. */
static void add_reading(struct level *level, struct level_point point)
{
    if (point.ts < level->latest.ts)
        return;
    if (!isnan(level->latest.value))
        join(level, level->latest, point);
    level->latest = point;
    if (point.ts < level->axis.from || point.ts >= level->axis.to)
        return;
    struct level_cell *cell = &level->cells[axis_column(&level->axis, point.ts)];
    if (cell->readings == 0 || point.value < cell->least.value)
        cell->least = point;
    cell->greatest = cell->readings++ == 0 ? point.value : MAX(cell->greatest, point.value);
    if (level->readings++ == 0)
        level->first = point;
    level->last = point;
    level->greatest = fmax(level->greatest, point.value);
}

struct reader {
    const struct snapshot *snapshot;
    const struct axis *axis;
    struct constants *constants;
    GPtrArray *levels;
    const struct level_source *source;
    const struct block_ref *ref;
};

static struct level *level_new(const struct reader *reader, const char *selected)
{
    const struct level_source *source = reader->source;
    const struct level_point none = {INT64_MIN, NAN};
    struct level *level = g_new(struct level, 1);
    *level = (struct level){
        .kind = source->kind,
        .name = g_strconcat(names[source->kind], source->selected ? NULL : selected, NULL),
        .type = reader->ref->type->name,
        .selected = g_strdup(selected),
        .is_count = source->kind == LEVEL_CLASSES || source->kind == LEVEL_THREADS,
        .axis = *reader->axis,
        .cells = g_new(struct level_cell, reader->axis->columns),
        .first = none,
        .last = none,
        .greatest = NAN,
        .latest = none};
    for (unsigned column = 0; column < level->axis.columns; column++)
        level->cells[column] = (struct level_cell){.least = none, .greatest = NAN};
    g_ptr_array_add(reader->levels, level);
    return level;
}

/* NULL if events with this selector are not wanted. */
static struct level *level_for(const struct reader *reader, struct value selector)
{
    const struct level_source *source = reader->source;
    g_autoptr(GString) text = g_string_new(NULL);
    describe_value(reader->constants, selector, text);
    const char *selected = source->selector ? text->str : NULL;
    if (source->selected && g_strcmp0(source->selected, selected) != 0)
        return NULL;
    for (unsigned i = 0; i < reader->levels->len; i++) {
        struct level *level = reader->levels->pdata[i];
        if (level->kind == source->kind && g_strcmp0(level->selected, selected) == 0)
            return level;
    }
    if (reader->levels->len == MOST_LEVELS)
        return NULL;
    struct level *level = level_new(reader, selected);
    if (selected && selector.field)
        level->term = filter_spell_value(source->selector, reader->constants, selector, false);
    return level;
}

static struct level *known_level(const struct reader *reader, struct id_table *number_by_selector,
                                 struct value selector)
{
    uint32_t number = id_table_get(number_by_selector, selector.bits, 0);
    if (!number) {
        unsigned place = MOST_LEVELS;
        g_ptr_array_find(reader->levels, level_for(reader, selector), &place);
        id_table_set(number_by_selector, selector.bits, 0, number = place + 1);
    }
    return number <= MOST_LEVELS ? reader->levels->pdata[number - 1] : NULL;
}

/* Negative if it is none. */
static double amount_of(struct value value)
{
    return !value.field || value_is_null(value) || field_is_textual(value.field)
               ? -1
               : (double)value_integer(value);
}

static void read_block(const struct reader *reader)
{
    const struct block *block = reader->ref->block;
    g_auto(NamedColumn) amounts =
        named_column_open(reader->snapshot, reader->ref, reader->source->attribute);
    g_auto(NamedColumn) selectors =
        named_column_open(reader->snapshot, reader->ref, reader->source->selector);
    g_auto(NamedColumn) subtracted =
        named_column_open(reader->snapshot, reader->ref, reader->source->subtracted);
    g_auto(ColumnView) times = column_open(reader->ref, block, COLUMN_TS);
    g_auto(IdTable) number_by_selector = {0};
    uint32_t end =
        MIN(column_seek(&times, block->rows, reader->axis->to) + MARGIN_ROWS, block->rows);
    uint32_t first = column_seek(&times, end, reader->axis->from);
    for (uint32_t row = first - MIN(first, MARGIN_ROWS); row < end; row++) {
        struct value selector = named_column_get(&selectors, reader->constants, row);
        double amount = amount_of(named_column_get(&amounts, reader->constants, row));
        double less = amount_of(named_column_get(&subtracted, reader->constants, row));
        struct level *level =
            amount >= 0 ? known_level(reader, &number_by_selector, selector) : NULL;
        if (level)
            add_reading(level, (struct level_point){(int64_t)column_get(&times, row),
                                                    MAX(amount - MAX(less, 0), 0)});
    }
}

static void level_free(struct level *level)
{
    g_free(level->name);
    g_free(level->selected);
    g_free(level->term);
    g_free(level->cells);
    g_free(level);
}

static int by_start(const void *left, const void *right)
{
    int64_t first = block_first_ts((*(const struct block_ref *const *)left)->block);
    int64_t second = block_first_ts((*(const struct block_ref *const *)right)->block);
    return (first > second) - (first < second);
}

GPtrArray *levels_read(const struct snapshot *snapshot, uint32_t jvm_id, const struct axis *axis,
                       struct progress *progress)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct reader reader = {snapshot, axis, constants,
                            .levels = g_ptr_array_new_with_free_func((GDestroyNotify)level_free)};
    for (size_t source = 0; source < G_N_ELEMENTS(sources); source++) {
        reader.source = &sources[source];
        g_autoptr(GPtrArray) blocks = find_blocks(snapshot, reader.source, jvm_id);
        g_ptr_array_sort(blocks, by_start); /* rotated files can be given in any order */
        for (unsigned i = 0; i < blocks->len && !progress_is_cancelled(progress); i++) {
            reader.ref = blocks->pdata[i];
            constants_trim(constants);
            read_block(&reader);
        }
    }
    return reader.levels;
}

const struct level *levels_find(const GPtrArray *levels, enum level_kind kind)
{
    for (unsigned i = 0; i < levels->len; i++)
        if (((const struct level *)levels->pdata[i])->kind == kind)
            return levels->pdata[i];
    return NULL;
}
