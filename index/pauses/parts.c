#include "index/pauses/parts.h"

#include "index/model/describe.h"

#include <stddef.h>

enum {
    MOST_BINDINGS = 19,
    RUN_ROWS = 64
};

enum form {
    FORM_NUMBER,
    FORM_TEXT,
    FORM_FLAG
};

/* Where a field's value goes in a struct part. */
struct binding {
    const char *field;
    size_t offset;
    enum form form;
    unsigned figure_bit; /* 0 unless it is a figure */
    int64_t least;       /* that sets a flag */
};

#define BINDING(field, member, ...)                       \
    {                                                     \
        field, offsetof(struct part, member), __VA_ARGS__ \
    }
#define FIGURE(field, figure) \
    BINDING(field, pause.figures[figure], .figure_bit = FIGURE_BIT(figure))
#define EXTRA(field, extra) BINDING(field, extras[extra], .form = FORM_NUMBER)
#define TEXT(field, member) BINDING(field, pause.member, .form = FORM_TEXT)
#define FLAG(field, member, from) BINDING(field, pause.member, FORM_FLAG, .least = (from))
#define APPROXIMATE_TIME FLAG("approximateTime", is_time_approximate, 1)
#define SAFEPOINT_ID EXTRA("safepointId", EXTRA_ID)
#define GC_ID FIGURE("gcId", FIGURE_GC_ID)

static const struct binding bindings[PART_COUNT][MOST_BINDINGS] = {
    [PART_SAFEPOINT] = {TEXT("operation", name), TEXT("lateThreads", late_threads),
                        FIGURE("ttsp", FIGURE_TTSP), FIGURE("spin", FIGURE_SPIN),
                        FIGURE("block", FIGURE_BLOCK), FIGURE("cleanup", FIGURE_CLEANUP),
                        FIGURE("vmop", FIGURE_VMOP), FIGURE("leaving", FIGURE_LEAVING),
                        FIGURE("sinceLast", FIGURE_SINCE_LAST), FIGURE("threads", FIGURE_THREADS),
                        FIGURE("running", FIGURE_RUNNING),
                        FIGURE("waitToBlock", FIGURE_WAIT_TO_BLOCK),
                        FIGURE("pageTraps", FIGURE_PAGE_TRAPS),
                        FLAG("resolution", is_lower_bound, MILLISECOND),
                        FLAG("resolution", is_ttsp_lower_bound, MILLISECOND),
                        FLAG("phaseResolution", has_truncated_phases, MILLISECOND),
                        APPROXIMATE_TIME, EXTRA("shutdown", EXTRA_SHUTDOWN)},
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
                       FIGURE("heapCapacity", FIGURE_HEAP_CAPACITY), APPROXIMATE_TIME},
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

/* The bounds of a field; NULL unless the block has safepoints from a log. */
static const struct packed *logged_bounds(const struct block_ref *ref, const char *name)
{
    const struct field *field = layout_field(ref->layout, name);
    return ref->type->meaning->pause_part == PART_SAFEPOINT && field
               ? &ref->block->columns[field->column].values
               : NULL;
}

bool parts_have_exact_totals(const struct block_ref *ref)
{
    const struct packed *resolutions = logged_bounds(ref, "resolution");
    return resolutions && resolutions->least < MILLISECOND;
}

bool parts_have_gaps(const struct block_ref *ref)
{
    const struct packed *gaps = logged_bounds(ref, "sinceLast");
    return gaps && gaps->greatest > 0;
}

static bool has_table_rows(const struct block_ref *ref)
{
    const struct packed *resolutions = logged_bounds(ref, "resolution");
    return resolutions && resolutions->greatest >= MILLISECOND;
}

static struct pause blank_pause(const struct block_ref *ref)
{
    bool is_logged =
        (LOGGED_SAFEPOINT_ROLES | LOGGED_GC_ROLES) & ROLE(ref->type->meaning->pause_part);
    struct pause pause = {.trace_id = ref->trace->index + 1,
                          .jvm_id = ref->jvm_id,
                          .is_from_log = is_logged,
                          .is_from_recording = !is_logged};
    for (unsigned i = 0; i < FIGURE_COUNT; i++)
        pause.figures[i] = FIGURE_NONE;
    return pause;
}

struct bound_column {
    const struct binding *binding;
    const struct field *field;
    struct column_view view;
    const char **texts; /* per code */
};

/* A block that is being read, a run of rows at a time. */
struct open_block {
    const struct block_ref *ref;
    bool has_table_rows;
    uint32_t next_row; /* after the run */
    struct column_view times, durations, ordinals;
    struct bound_column columns[MOST_BINDINGS]; /* those that differ from row to row */
    unsigned column_count;
    bool *is_selected; /* per row; NULL if all are */
    const struct part *part, *run_end;
    struct part run[]; /* what all rows share is written only once */
};

struct parts {
    struct part_source source;
    unsigned roles;
    unsigned next_block;
    GPtrArray *open;
    struct open_block *current; /* that the latest part is of */
    int64_t others_from;        /* no other block has a part before this */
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

/* No figure is negative, so one that is stands for none, whatever the format's own mark. */
static inline int64_t figure_of(uint64_t stored)
{
    if (G_LIKELY(stored <= DUR_GREATEST))
        return (int64_t)stored;
    return (int64_t)stored < 0 ? FIGURE_NONE : DUR_GREATEST;
}

static void read_column(const struct bound_column *column, uint32_t first_row, unsigned count,
                        struct part *parts)
{
    uint64_t stored[RUN_ROWS];
    unpack_range(&column->view.values, first_row, count, stored);
    const struct binding binding = *column->binding;
    if (column->texts) {
        const uint32_t last_code = column->view.dictionary_size - 1;
        for (unsigned i = 0; i < count; i++)
            G_STRUCT_MEMBER(const char *, &parts[i], binding.offset) =
                column->texts[MIN(stored[i], last_code)];
    } else if (binding.form == FORM_FLAG) {
        for (unsigned i = 0; i < count; i++)
            G_STRUCT_MEMBER(bool, &parts[i], binding.offset) = (int64_t)stored[i] >= binding.least;
    } else {
        for (unsigned i = 0; i < count; i++)
            G_STRUCT_MEMBER(int64_t, &parts[i], binding.offset) = figure_of(stored[i]);
    }
}

static void read_run(struct open_block *open)
{
    const uint32_t first = open->next_row;
    const unsigned count = MIN(open->ref->block->rows - first, RUN_ROWS);
    const int64_t first_id = block_event_id(open->ref, 0);
    uint64_t times[RUN_ROWS], durations[RUN_ROWS], ordinals[RUN_ROWS];
    unpack_range(&open->times.values, first, count, times);
    unpack_range(&open->durations.values, first, count, durations);
    unpack_range(&open->ordinals.values, first, count, ordinals);
    for (unsigned i = 0; i < count; i++) {
        struct pause *pause = &open->run[i].pause;
        pause->ts = (int64_t)times[i];
        pause->figures[FIGURE_TOTAL] = figure_of(durations[i]);
        pause->event_id = first_id + (int64_t)ordinals[i];
    }
    for (unsigned i = 0; open->is_selected && i < count; i++)
        open->run[i].is_selected = open->is_selected[first + i];
    for (unsigned i = 0; i < open->column_count; i++)
        read_column(&open->columns[i], first, count, open->run);
    open->next_row += count;
    open->part = open->run;
    open->run_end = open->run + count;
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
    if (!field || field_is_constant(field) != (binding->form == FORM_TEXT))
        return;
    struct bound_column column = {binding, field,
                                  column_open(open->ref, open->ref->block, field->column), NULL};
    if (binding->form == FORM_TEXT)
        column.texts = intern_texts(constants, &column);
    if (column.view.values.width > 0) {
        open->columns[open->column_count++] = column;
        return;
    }
    read_column(&column, 0, 1, open->run);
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

static struct open_block *open_block(const struct part_source *source, const struct block_ref *ref)
{
    const uint32_t rows = ref->block->rows;
    const unsigned run_rows = MIN(rows, RUN_ROWS);
    struct open_block *open = g_malloc(sizeof *open + run_rows * sizeof *open->run);
    *open = (struct open_block){.ref = ref,
                                .has_table_rows = has_table_rows(ref),
                                .times = column_open(ref, ref->block, COLUMN_TS),
                                .durations = column_open(ref, ref->block, COLUMN_DUR),
                                .ordinals = column_open(ref, ref->block, COLUMN_ORDINAL),
                                .is_selected = find_selected(source->scan, ref)};
    open->next_row = MIN(column_seek(&open->times, rows, source->from), rows - 1);
    open->run[0] = (struct part){ref->type->meaning->pause_part, blank_pause(ref),
                                 .chunk = ref->chunk, .is_selected = true};
    for (const struct binding *binding = bindings[open->run->role]; binding->field; binding++)
        if (!(binding->figure_bit & ~source->figures))
            bind(open, source->scan->constants, binding);
    for (unsigned i = 1; i < run_rows; i++)
        open->run[i] = open->run[0];
    read_run(open);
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

struct parts *parts_new(const struct part_source *source, unsigned roles)
{
    struct parts *parts = g_new(struct parts, 1);
    *parts = (struct parts){*source, roles,
                            .open = g_ptr_array_new_with_free_func((GDestroyNotify)close_block)};
    return parts;
}

void parts_free(struct parts *parts)
{
    g_ptr_array_unref(parts->open);
    g_free(parts);
}

static void consider(struct parts *parts, struct open_block *open)
{
    struct open_block *later = open;
    if (!parts->current || open->part->pause.ts < parts->current->part->pause.ts) {
        later = parts->current;
        parts->current = open;
    }
    if (later)
        parts->others_from = MIN(parts->others_from, later->part->pause.ts);
}

/* Makes the block with the earliest part current. Few overlap in time, so few are open at once. */
static void choose_block(struct parts *parts)
{
    parts->current = NULL;
    parts->others_from = INT64_MAX;
    for (unsigned i = 0; i < parts->open->len; i++)
        consider(parts, parts->open->pdata[i]);
    for (; parts->next_block < parts->source.count; parts->next_block++) {
        const struct block_ref *ref = parts->source.blocks[parts->next_block];
        if (parts->current && block_first_ts(ref->block) >= parts->current->part->pause.ts) {
            parts->others_from = MIN(parts->others_from, block_first_ts(ref->block));
            return;
        }
        if (parts->roles & ROLE(ref->type->meaning->pause_part) &&
            block_last_ts(ref->block) >= parts->source.from) {
            struct open_block *open = open_block(&parts->source, ref);
            g_ptr_array_add(parts->open, open);
            consider(parts, open);
        }
    }
}

/* False at the block's end. */
static bool step(struct open_block *open)
{
    if (++open->part < open->run_end)
        return true;
    if (open->next_row == open->ref->block->rows)
        return false;
    read_run(open);
    return true;
}

const struct part *parts_next(struct parts *parts)
{
    struct open_block *open = parts->current;
    if (open && !step(open))
        g_ptr_array_remove(parts->open, open);
    else if (open && open->part->pause.ts < parts->others_from)
        return open->part;
    choose_block(parts);
    return parts->current ? parts->current->part : NULL;
}

const struct part *parts_run_end(const struct parts *parts)
{
    return parts->current->run_end;
}

void parts_skip_to(struct parts *parts, const struct part *part)
{
    parts->current->part = part;
}

int64_t parts_alike_until(const struct parts *parts)
{
    return parts->current->has_table_rows ? INT64_MIN : parts->others_from;
}
