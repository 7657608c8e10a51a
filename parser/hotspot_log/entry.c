#include "parser/hotspot_log/entry.h"

#include <stddef.h>
#include <xxhash.h>

void text_set_init(struct text_set *texts)
{
    *texts = (struct text_set){.bytes = g_string_chunk_new(1024), .by_id = g_ptr_array_new()};
    g_ptr_array_add(texts->by_id, NULL);
}

void text_set_clear(struct text_set *texts)
{
    g_string_chunk_free(texts->bytes);
    g_ptr_array_unref(texts->by_id);
    id_table_clear(&texts->by_hash);
}

uint32_t text_set_add(struct text_set *texts, const char *bytes, size_t length)
{
    uint64_t hash = XXH3_64bits(bytes, length);
    uint32_t id = id_table_get(&texts->by_hash, hash, (uint32_t)length);
    if (id)
        return id;
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
    id = texts->by_id->len;
    g_ptr_array_add(texts->by_id, g_string_chunk_insert(texts->bytes, valid));
    id_table_set(&texts->by_hash, hash, (uint32_t)length, id);
    return id;
}

enum {
    THREAD_LAYOUT = ENTRY_TYPES,
    MOST_CELLS = sizeof(struct safepoint_cells) / sizeof(int64_t)
};

#define THREAD_TYPE "hotspot.Thread"

struct cell {
    size_t offset;
    struct field field;
};

#define CELL(member, ...)               \
    {                                   \
        offsetof(struct entry, member), \
        {                               \
            __VA_ARGS__                 \
        }                               \
    }
#define TEXT(member, name, label) CELL(member, name, label, .kind = FIELD_TEXT)
#define FLAG(member, name, label) CELL(member, name, label, .kind = FIELD_BOOLEAN)
#define FIGURE(member, name, label, its_unit) \
    CELL(member, name, label, .unit = (its_unit), .has_none = true, .none = ABSENT)
#define SPAN(member, name, label) FIGURE(member, name, label, UNIT_NANOSECONDS)
#define COUNT(member, name, label) FIGURE(member, name, label, UNIT_NONE)
#define SIZE(member, name, label) FIGURE(member, name, label, UNIT_BYTES)

static const struct description {
    const char *name, *label, *description;
    bool has_duration;
    struct cell cells[MOST_CELLS + 1];
} descriptions[] = {
    [ENTRY_SAFEPOINT] =
        {"hotspot.Safepoint",
         "Safepoint",
         "All Java threads were held still",
         true,
         {TEXT(safepoint.operation, "operation", "Operation"),
          SPAN(safepoint.ttsp, "ttsp", "Time to Safepoint"), SPAN(safepoint.spin, "spin", "Spin"),
          SPAN(safepoint.block, "block", "Block"), SPAN(safepoint.cleanup, "cleanup", "Cleanup"),
          SPAN(safepoint.vmop, "vmop", "VM Operation"),
          SPAN(safepoint.leaving, "leaving", "Leaving"),
          SPAN(safepoint.since_last, "sinceLast", "Time Since Last"),
          COUNT(safepoint.threads, "threads", "Threads"),
          COUNT(safepoint.running, "running", "Initially Running"),
          COUNT(safepoint.wait_to_block, "waitToBlock", "Waited For"),
          COUNT(safepoint.page_traps, "pageTraps", "Page Traps"),
          TEXT(safepoint.late_threads, "lateThreads", "Late Threads"),
          SPAN(safepoint.resolution, "resolution", "Resolution of Duration"),
          SPAN(safepoint.phase_resolution, "phaseResolution", "Resolution of Phases"),
          FLAG(safepoint.is_time_approximate, "approximateTime", "Approximate Start"),
          FLAG(safepoint.is_shutdown, "shutdown", "At Shutdown")}},
    [ENTRY_GC_PAUSE] = {"hotspot.GCPause",
                        "GC Pause",
                        "The collector's work within a safepoint",
                        true,
                        {COUNT(gc.gc_id, "gcId", "GC Identifier"), TEXT(gc.name, "name", "Name"),
                         TEXT(gc.cause, "cause", "Cause"),
                         SIZE(gc.heap.before, "heapBefore", "Heap Before"),
                         SIZE(gc.heap.after, "heapAfter", "Heap After"),
                         SIZE(gc.heap.capacity, "heapCapacity", "Heap Capacity"),
                         FLAG(gc.is_time_approximate, "approximateTime", "Approximate Start")}},
    [ENTRY_HEAP] = {"hotspot.HeapUsage",
                    "Heap Usage",
                    "The heap before or after a collection",
                    false,
                    {COUNT(heap.gc_id, "gcId", "GC Identifier"), TEXT(heap.when, "when", "When"),
                     SIZE(heap.used, "heapUsed", "Heap Used")}},
    [ENTRY_TIMEOUT] = {"hotspot.SafepointTimeout", "Safepoint Timeout",
                       "The thread was late for a safepoint"},
    [ENTRY_UNFINISHED] = {"hotspot.UnfinishedSafepoint",
                          "Unfinished Safepoint",
                          "The file has its start but not its end",
                          false,
                          {TEXT(safepoint.operation, "operation", "Operation"),
                           SPAN(safepoint.since_last, "sinceLast", "Time Since Last"),
                           TEXT(safepoint.late_threads, "lateThreads", "Late Threads")}},
    [ENTRY_OPERATION_COUNT] = {"hotspot.OperationCount",
                               "Operation Count",
                               "A line of the summary that the JVM prints at exit",
                               false,
                               {TEXT(count.operation, "operation", "Operation"),
                                COUNT(count.count, "count", "Count")}},
    [ENTRY_SUMMARY] = {"hotspot.SafepointSummary",
                       "Safepoint Summary",
                       "The totals that the JVM prints at exit",
                       false,
                       {COUNT(summary.operations, "operations", "Operations Before Shutdown"),
                        COUNT(summary.coalesced, "coalesced", "Coalesced Operations"),
                        SPAN(summary.max_sync, "maxSync", "Longest Time to Safepoint"),
                        SPAN(summary.max_cleanup, "maxCleanup", "Longest Cleanup"),
                        SPAN(summary.max_vmop, "maxVmop", "Longest VM Operation")}},
    [ENTRY_UNREADABLE] = {"hotspot.UnreadableLine",
                          "Unreadable Line",
                          "It looks like a record but gives no sound figures",
                          false,
                          {TEXT(unreadable.file, "file", "File"),
                           COUNT(unreadable.line, "line", "Line"),
                           TEXT(unreadable.reason, "reason", "Reason"),
                           TEXT(unreadable.text, "text", "Text")}},
    [THREAD_LAYOUT] = {THREAD_TYPE,
                       "Thread",
                       NULL,
                       false,
                       {TEXT(thread.name, "javaName", "Java Thread Name"),
                        CELL(thread.java_id, "javaThreadId", "Java Thread Id",
                             .kind = FIELD_INTEGER),
                        CELL(thread.os_id, "osThreadId", "OS Thread Id", .kind = FIELD_INTEGER)}},
};

static struct layout *describe(unsigned type)
{
    static const struct field start = {"startTime", "Start Time", .unit = UNIT_EPOCH_NANOSECONDS};
    static const struct field duration = {"duration", "Duration", .unit = UNIT_NANOSECONDS};
    static const struct field thread = {"eventThread", "Late Thread", .type_name = THREAD_TYPE,
                                        .kind = FIELD_STRUCT};
    const struct description *description = &descriptions[type];
    bool is_event = type != THREAD_LAYOUT;
    struct layout *layout = layout_new(description->name, is_event ? SHAPE_EVENT : SHAPE_THREAD);
    layout->label = description->label;
    layout->description = description->description;
    layout->category = is_event ? "HotSpot Log" : NULL;
    if (is_event)
        layout_add_field_at(layout, &start, COLUMN_TS);
    if (description->has_duration)
        layout_add_field_at(layout, &duration, COLUMN_DUR);
    if (type == ENTRY_TIMEOUT)
        layout_add_field_at(layout, &thread, COLUMN_THREAD);
    for (const struct cell *cell = description->cells; cell->field.name; cell++)
        layout_add_field(layout, &cell->field);
    layout_finish(layout);
    return layout;
}

GPtrArray *entry_layouts(void)
{
    GPtrArray *layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    for (unsigned type = 0; type < G_N_ELEMENTS(descriptions); type++)
        g_ptr_array_add(layouts, describe(type));
    return layouts;
}

struct output {
    struct batch *batch;
    const struct text_set *texts;
    struct id_table constant_of_text;
};

static uint64_t text_constant(struct output *output, uint64_t text)
{
    uint32_t id = id_table_get(&output->constant_of_text, text, 0);
    if (!id) {
        id = batch_add_text(output->batch, text_set_get(output->texts, (int64_t)text));
        id_table_set(&output->constant_of_text, text, 0, id);
    }
    return id;
}

static inline void write_cells(struct output *output, const struct entry *entry, unsigned type,
                               uint64_t *out, size_t stride)
{
    for (const struct cell *cell = descriptions[type].cells; cell->field.name; cell++) {
        uint64_t value;
        memcpy(&value, (const char *)entry + cell->offset, sizeof value);
        *out = cell->field.kind == FIELD_TEXT && value ? text_constant(output, value) : value;
        out += stride;
    }
}

static uint64_t thread_constant(struct output *output, const struct entry *entry)
{
    const struct layout *layout = output->batch->layouts->pdata[THREAD_LAYOUT];
    size_t start = batch_begin_record(output->batch, layout->field_count);
    write_cells(output, entry, THREAD_LAYOUT, &g_array_index(output->batch->words, uint64_t, start),
                1);
    return batch_end_record(output->batch, THREAD_LAYOUT, start, layout->field_count);
}

static void write_event(struct output *output, const struct entry *entry)
{
    struct event_block *block = &output->batch->blocks[entry->type];
    uint64_t *row = batch_begin_event(output->batch, block);
    size_t stride = block->capacity;
    row[COLUMN_TS * stride] = (uint64_t)CLAMP(entry->ts, TS_LEAST, TS_GREATEST);
    row[COLUMN_DUR * stride] = (uint64_t)CLAMP(entry->dur, -DUR_GREATEST, DUR_GREATEST);
    if (entry->type == ENTRY_TIMEOUT)
        row[COLUMN_THREAD * stride] = thread_constant(output, entry);
    write_cells(output, entry, entry->type, row + COLUMN_FIELDS * stride, stride);
    batch_end_event(output->batch, block);
}

void entries_write(const struct entry *entries, unsigned count, const struct text_set *texts,
                   const struct type_mask *mask, struct batch *batch)
{
    uint32_t rows[ENTRY_TYPES] = {0};
    for (unsigned i = 0; i < count; i++)
        rows[entries[i].type]++;
    for (unsigned type = 0; type < ENTRY_TYPES; type++) {
        rows[type] = type_mask_has(mask, descriptions[type].name) ? rows[type] : 0;
        if (rows[type] > 0)
            batch_reserve(batch, &batch->blocks[type], rows[type]);
    }
    struct output output = {.batch = batch, .texts = texts};
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        if (rows[entry->type] > 0)
            write_event(&output, entry);
        else
            batch_skip_event(batch, &batch->blocks[entry->type]);
    }
    id_table_clear(&output.constant_of_text);
    batch_flush(batch);
}
