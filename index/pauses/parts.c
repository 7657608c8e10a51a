#include "index/pauses/parts.h"

#include "index/model/describe.h"

#include <stddef.h>

enum {
    MOST_BINDINGS = 18
};

/* Where a field's value goes in a struct part. */
struct binding {
    const char *field;
    size_t offset;
    bool is_text;
};

#define FIGURE(field, figure)                                      \
    {                                                              \
        field, offsetof(struct part, pause.figures[figure]), false \
    }
#define EXTRA(field, extra)                                \
    {                                                      \
        field, offsetof(struct part, extras[extra]), false \
    }
#define TEXT(field, member)                              \
    {                                                    \
        field, offsetof(struct part, pause.member), true \
    }
#define SAFEPOINT_ID EXTRA("safepointId", EXTRA_ID)
#define GC_ID FIGURE("gcId", FIGURE_GC_ID)

static const struct binding bindings[PART_COUNT][MOST_BINDINGS] = {
    [PART_SAFEPOINT] =
        {TEXT("operation", name), TEXT("lateThreads", late_threads), FIGURE("ttsp", FIGURE_TTSP),
         FIGURE("spin", FIGURE_SPIN), FIGURE("block", FIGURE_BLOCK),
         FIGURE("cleanup", FIGURE_CLEANUP), FIGURE("vmop", FIGURE_VMOP),
         FIGURE("leaving", FIGURE_LEAVING), FIGURE("sinceLast", FIGURE_SINCE_LAST),
         FIGURE("threads", FIGURE_THREADS), FIGURE("running", FIGURE_RUNNING),
         FIGURE("waitToBlock", FIGURE_WAIT_TO_BLOCK), FIGURE("pageTraps", FIGURE_PAGE_TRAPS),
         EXTRA("resolution", EXTRA_RESOLUTION), EXTRA("phaseResolution", EXTRA_PHASE_RESOLUTION),
         EXTRA("approximateTime", EXTRA_APPROXIMATE_TIME), EXTRA("shutdown", EXTRA_SHUTDOWN)},
    [PART_UNFINISHED] = {TEXT("operation", name), TEXT("lateThreads", late_threads),
                         FIGURE("sinceLast", FIGURE_SINCE_LAST)},
    [PART_BEGIN] = {SAFEPOINT_ID, FIGURE("totalThreadCount", FIGURE_THREADS)},
    [PART_SYNCHRONIZATION] = {SAFEPOINT_ID, FIGURE("initialThreadCount", FIGURE_RUNNING)},
    [PART_BLOCKING] = {SAFEPOINT_ID, FIGURE("runningThreadCount", FIGURE_WAIT_TO_BLOCK)},
    [PART_CLEANUP] = {SAFEPOINT_ID},
    [PART_OPERATION] = {SAFEPOINT_ID, TEXT("operation", name),
                        EXTRA("safepoint", EXTRA_STOPS_WORLD)},
    [PART_END] = {SAFEPOINT_ID},
    [PART_GC_PAUSE] = {GC_ID, TEXT("name", name), TEXT("cause", cause),
                       FIGURE("heapBefore", FIGURE_HEAP_BEFORE),
                       FIGURE("heapAfter", FIGURE_HEAP_AFTER),
                       FIGURE("heapCapacity", FIGURE_HEAP_CAPACITY),
                       EXTRA("approximateTime", EXTRA_APPROXIMATE_TIME)},
    [PART_GC_PHASE] = {GC_ID, TEXT("name", name)},
    [PART_COLLECTION] = {GC_ID, TEXT("name", name), TEXT("cause", cause),
                         EXTRA("longestPause", EXTRA_LONGEST_PAUSE),
                         EXTRA("sumOfPauses", EXTRA_SUM_OF_PAUSES)},
    [PART_HEAP] = {GC_ID, TEXT("when", name), FIGURE("heapUsed", FIGURE_HEAP_AFTER)},
    [PART_SUMMARY] = {EXTRA("operations", EXTRA_ID)},
};

static int compare_blocks(gconstpointer left, gconstpointer right)
{
    const struct block_ref *one = *(const struct block_ref *const *)left;
    const struct block_ref *other = *(const struct block_ref *const *)right;
    if (one->jvm_id != other->jvm_id)
        return one->jvm_id < other->jvm_id ? -1 : 1;
    return (block_first_ts(one->block) > block_first_ts(other->block)) -
           (block_first_ts(one->block) < block_first_ts(other->block));
}

GPtrArray *parts_find_blocks(const struct snapshot *snapshot, uint32_t jvm_id, unsigned roles)
{
    GPtrArray *blocks = g_ptr_array_new();
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        struct block_ref *ref = &snapshot->blocks[i];
        if ((!jvm_id || ref->jvm_id == jvm_id) && roles & ROLE(ref->type->meaning->pause_part))
            g_ptr_array_add(blocks, ref);
    }
    g_ptr_array_sort(blocks, compare_blocks);
    return blocks;
}

unsigned parts_count_of_jvm(const struct block_ref *const *blocks, unsigned count)
{
    unsigned same = 1;
    while (same < count && blocks[same]->jvm_id == blocks[0]->jvm_id)
        same++;
    return same;
}

bool parts_have_exact_totals(const struct block_ref *ref)
{
    const struct field *field = layout_field(ref->layout, "resolution");
    return ref->type->meaning->pause_part == PART_SAFEPOINT && field &&
           ref->block->columns[field->column].values.least < MILLISECOND;
}

static void pause_init(struct pause *pause)
{
    *pause = (struct pause){0};
    for (unsigned i = 0; i < FIGURE_COUNT; i++)
        pause->figures[i] = FIGURE_NONE;
}

struct bound_column {
    const struct binding *binding;
    const struct field *field;
    struct column_view view;
    const char **texts; /* per code */
};

/* A block that is being read. */
struct open_block {
    const struct block_ref *ref;
    uint32_t row;
    int64_t ts; /* of that row */
    struct column_view times, durations, ordinals;
    struct part blank; /* has the values of the columns that are the same in all rows */
    struct bound_column columns[MOST_BINDINGS];
    unsigned column_count;
    bool *is_selected; /* per row; NULL if all are */
};

struct parts {
    struct scan *scan;
    const struct block_ref *const *blocks;
    unsigned count, next;
    unsigned roles;
    int64_t from;
    GPtrArray *open;
};

static const char **intern_texts(struct constants *constants, const struct bound_column *column)
{
    const char **texts = g_new(const char *, column->view.dictionary_size);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t code = 0; code < column->view.dictionary_size; code++) {
        struct value value = {column->field, column_entry(&column->view, code)};
        describe_value(constants, value, g_string_truncate(text, 0));
        texts[code] = text->len > 0 ? g_intern_string(text->str) : NULL;
    }
    return texts;
}

static inline void read_column(const struct bound_column *column, uint32_t row, struct part *part)
{
    uint8_t *out = (uint8_t *)part + column->binding->offset;
    uint64_t stored = unpack(&column->view.values, row);
    if (column->texts) {
        const char *text = column->texts[MIN(stored, column->view.dictionary_size - 1)];
        memcpy(out, &text, sizeof text);
        return;
    }
    /* No figure is negative, so one that is stands for none, whatever the format's own mark. */
    int64_t figure = (int64_t)stored < 0 ? FIGURE_NONE : MIN((int64_t)stored, DUR_GREATEST);
    memcpy(out, &figure, sizeof figure);
}

static void close_column(struct bound_column *column)
{
    column_close(&column->view);
    g_free(column->texts);
}

static void bind(struct open_block *open, struct constants *constants,
                 const struct binding *binding)
{
    const struct field *field = layout_field(open->ref->layout, binding->field);
    if (!field || field_is_constant(field) != binding->is_text)
        return;
    struct bound_column column = {binding, field,
                                  column_open(open->ref, open->ref->block, field->column), NULL};
    if (binding->is_text)
        column.texts = intern_texts(constants, &column);
    if (column.view.values.width > 0) {
        open->columns[open->column_count++] = column;
        return;
    }
    read_column(&column, 0, &open->blank);
    close_column(&column);
}

static bool *find_selected(struct scan *scan, const struct block_ref *ref)
{
    uint32_t rows = ref->block->rows;
    scan_block_between(scan, ref, INT64_MIN, INT64_MAX);
    if (scan->rows.count == rows)
        return NULL;
    bool *is_selected = g_new0(bool, rows);
    for (uint32_t i = 0; i < scan->rows.count; i++)
        is_selected[rows_at(&scan->rows, i)] = true;
    return is_selected;
}

static struct open_block *open_block(struct parts *parts, const struct block_ref *ref)
{
    struct open_block *open = g_new(struct open_block, 1);
    *open = (struct open_block){.ref = ref,
                                .times = column_open(ref, ref->block, COLUMN_TS),
                                .durations = column_open(ref, ref->block, COLUMN_DUR),
                                .ordinals = column_open(ref, ref->block, COLUMN_ORDINAL),
                                .blank = {ref->type->meaning->pause_part, .chunk = ref->chunk},
                                .is_selected = find_selected(parts->scan, ref)};
    open->row = MIN(column_seek(&open->times, ref->block->rows, parts->from), ref->block->rows - 1);
    open->ts = (int64_t)column_get(&open->times, open->row);
    pause_init(&open->blank.pause);
    open->blank.pause.jvm_id = ref->jvm_id;
    open->blank.pause.trace_id = ref->trace->index + 1;
    for (const struct binding *binding = bindings[open->blank.role]; binding->field; binding++)
        bind(open, parts->scan->constants, binding);
    return open;
}

static void close_block(struct open_block *open)
{
    column_close(&open->times);
    column_close(&open->durations);
    column_close(&open->ordinals);
    for (unsigned i = 0; i < open->column_count; i++)
        close_column(&open->columns[i]);
    g_free(open->is_selected);
    g_free(open);
}

struct parts *parts_new(struct scan *scan, const struct block_ref *const *blocks, unsigned count,
                        unsigned roles, int64_t from)
{
    struct parts *parts = g_new(struct parts, 1);
    *parts = (struct parts){
        scan,         blocks,
        count,        .roles = roles,
        .from = from, .open = g_ptr_array_new_with_free_func((GDestroyNotify)close_block)};
    return parts;
}

void parts_free(struct parts *parts)
{
    g_ptr_array_unref(parts->open);
    g_free(parts);
}

/* Few blocks overlap in time, so few are open at once. */
static struct open_block *find_earliest(struct parts *parts)
{
    struct open_block *earliest = NULL;
    for (unsigned i = 0; i < parts->open->len; i++) {
        struct open_block *open = parts->open->pdata[i];
        earliest = !earliest || open->ts < earliest->ts ? open : earliest;
    }
    for (; parts->next < parts->count; parts->next++) {
        const struct block_ref *ref = parts->blocks[parts->next];
        if (earliest && block_first_ts(ref->block) >= earliest->ts)
            break;
        if (!(parts->roles & ROLE(ref->type->meaning->pause_part)) ||
            block_last_ts(ref->block) < parts->from)
            continue;
        struct open_block *open = open_block(parts, ref);
        g_ptr_array_add(parts->open, open);
        earliest = !earliest || open->ts < earliest->ts ? open : earliest;
    }
    return earliest;
}

bool parts_next(struct parts *parts, struct part *part)
{
    struct open_block *open = find_earliest(parts);
    if (!open)
        return false;
    uint32_t row = open->row++;
    int64_t duration = (int64_t)unpack(&open->durations.values, row);
    /* Member by member, since a copy of the whole compiles to a string move, which starts slowly.
     */
    part->role = open->blank.role;
    part->chunk = open->blank.chunk;
    part->pause = open->blank.pause;
    memcpy(part->extras, open->blank.extras, sizeof part->extras);
    part->is_selected = !open->is_selected || open->is_selected[row];
    part->pause.ts = open->ts;
    part->pause.figures[FIGURE_TOTAL] = duration < 0 ? FIGURE_NONE : duration;
    part->pause.event_id = block_event_id(open->ref, unpack(&open->ordinals.values, row));
    for (unsigned i = 0; i < open->column_count; i++)
        read_column(&open->columns[i], row, part);
    if (open->row < open->ref->block->rows)
        open->ts = (int64_t)unpack(&open->times.values, open->row);
    else
        g_ptr_array_remove(parts->open, open);
    return true;
}
