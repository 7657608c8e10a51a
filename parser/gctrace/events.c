#include "parser/gctrace/events.h"

#include "parser/id_table.h"

#include <inttypes.h>

enum event_kind {
    EVENT_BOOT,
    EVENT_ALLOCATION,
    EVENT_STORE,
    EVENT_DEATH,
    EVENT_TEXT,
    EVENT_KINDS
};

enum {
    MOST_FIELDS = 9
};

static const struct description {
    const char *name, *label, *description;
    struct field fields[MOST_FIELDS + 1];
} descriptions[EVENT_KINDS] = {
    [EVENT_BOOT] = {"gctrace.BootObject",
                    "Boot Object",
                    "An object of the heap that the VM starts with",
                    {{"id", "Object", .kind = FIELD_INTEGER},
                     {"size", "Size", .unit = UNIT_BYTES},
                     {"wordSize", "Word Size", .unit = UNIT_BYTES}}},
    [EVENT_ALLOCATION] = {"gctrace.Allocation",
                          "Allocation",
                          "An object was made; its id is the number of words allocated before it",
                          {{"id", "Object", .kind = FIELD_INTEGER},
                           {"size", "Size", .unit = UNIT_BYTES},
                           {"objectType", "Type", .kind = FIELD_TEXT},
                           {"site", "Site", .kind = FIELD_TEXT},
                           {"exact", "Exact", "The roots were scanned", .kind = FIELD_BOOLEAN},
                           {"immortal", "Immortal", .kind = FIELD_BOOLEAN},
                           {"tib", "Type's Method Table", .has_none = true},
                           {"frame", "Frame", .kind = FIELD_UNSIGNED, .unit = UNIT_ADDRESS},
                           {"wordSize", "Word Size", .unit = UNIT_BYTES}}},
    [EVENT_STORE] = {"gctrace.Store",
                     "Reference Store",
                     "A reference was written into an object",
                     {{"source", "Source", .kind = FIELD_INTEGER},
                      {"offset", "Offset", .unit = UNIT_BYTES},
                      {"target", "Target", .has_none = true}}},
    [EVENT_DEATH] = {"gctrace.Death",
                     "Death",
                     "An object was collected; it was last known to be reachable at its stamp",
                     {{"id", "Object", .kind = FIELD_INTEGER},
                      {"stamp", "Stamp", .kind = FIELD_INTEGER}}},
    [EVENT_TEXT] = {"gctrace.ProgramText",
                    "Program Text",
                    "A line that is no record: the program's output, or a record broken by it",
                    {{"text", "Text", .kind = FIELD_TEXT}}},
};

struct citation {
    char *site, *type;
    uint64_t batch_number; /* in which the two constants are valid */
    uint32_t site_constant, type_constant;
};

struct trace_events {
    unsigned word_bytes;
    GPtrArray *layouts;
    bool is_wanted[EVENT_KINDS];
    GArray *citations; /* struct citation; number 0 is none */
    struct id_table citation_by_hash, citation_by_tib;
    uint32_t next_citation;
    struct trace_line held; /* an allocation that waits for its T line, if it has a letter */
    uint32_t held_citation;
    bool is_in_run;
    uint64_t batch_number;
    int64_t start_ts, clock; /* the clock stands at the end of the latest allocation */
    uint64_t least_next_id;
    uint64_t count_by_letter[256], citation_count, blank_count, text_count;
};

static struct layout *make_layout(const struct description *description)
{
    static const struct field clock = {"startTime", "Bytes Allocated",
                                       .unit = UNIT_EPOCH_NANOSECONDS};
    struct layout *layout = layout_new(description->name, SHAPE_EVENT);
    layout->label = description->label;
    layout->description = description->description;
    layout->category = "GCTrace";
    layout_add_field_at(layout, &clock, COLUMN_TS);
    for (const struct field *field = description->fields; field->name; field++)
        layout_add_field(layout, field);
    layout_finish(layout);
    return layout;
}

static void citation_clear(struct citation *citation)
{
    g_free(citation->site);
    g_free(citation->type);
}

struct trace_events *trace_events_new(unsigned word_bytes, const struct type_mask *mask)
{
    struct trace_events *events = g_new0(struct trace_events, 1);
    events->word_bytes = word_bytes;
    events->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        g_ptr_array_add(events->layouts, make_layout(&descriptions[kind]));
        events->is_wanted[kind] = type_mask_has(mask, descriptions[kind].name);
    }
    events->citations = g_array_set_size(g_array_new(false, true, sizeof(struct citation)), 1);
    g_array_set_clear_func(events->citations, (GDestroyNotify)citation_clear);
    return events;
}

void trace_events_free(struct trace_events *events)
{
    g_ptr_array_unref(events->layouts);
    g_array_unref(events->citations);
    id_table_clear(&events->citation_by_hash);
    id_table_clear(&events->citation_by_tib);
    g_free(events);
}

static inline void write_event(const struct trace_events *events, struct batch *batch,
                               enum event_kind kind, const uint64_t *values, size_t count)
{
    struct event_block *block = &batch->blocks[kind];
    if (!events->is_wanted[kind]) {
        batch_skip_event(batch, block);
        return;
    }
    uint64_t *row = batch_begin_event(batch, block);
    row[(size_t)COLUMN_TS * block->capacity] = (uint64_t)events->clock;
    for (size_t i = 0; i < count; i++)
        row[(COLUMN_FIELDS + i) * block->capacity] = values[i];
    batch_end_event(batch, block);
}

static uint32_t add_citation(struct trace_events *events, const char *text,
                             const struct trace_line *line)
{
    uint32_t number = id_table_get(&events->citation_by_hash, line->numbers[2], 0);
    if (number)
        return number;
    struct citation citation = {0};
    const char *start = text + line->numbers[0];
    citation_split((struct span){start, start + line->numbers[1]}, &citation.site, &citation.type);
    number = g_array_append_val(events->citations, citation)->len - 1;
    id_table_set(&events->citation_by_hash, line->numbers[2], 0, number);
    return number;
}

static const struct citation *citation_in(struct trace_events *events, uint32_t number,
                                          struct batch *batch)
{
    struct citation *citation = &g_array_index(events->citations, struct citation, number);
    if (number && citation->batch_number != events->batch_number) {
        citation->batch_number = events->batch_number;
        citation->site_constant = batch_add_text(batch, citation->site);
        citation->type_constant = batch_add_text(batch, citation->type);
    }
    return citation;
}

static int64_t clock_at(const struct trace_events *events, uint64_t id)
{
    return (int64_t)(id * events->word_bytes);
}

static int64_t clock_after(const struct trace_events *events, const struct trace_line *object)
{
    return clock_at(events, object->numbers[0] + object->numbers[1] / events->word_bytes);
}

/* Writes the held allocation. Without a citation it has the type of an earlier one of its TIB. */
static void release(struct trace_events *events, uint64_t tib, struct batch *batch)
{
    struct trace_line *held = &events->held;
    if (!held->letter)
        return;
    uint32_t own = events->held_citation;
    uint32_t alike = id_table_get(&events->citation_by_tib, tib, 0);
    if (own && tib && !alike)
        id_table_set(&events->citation_by_tib, tib, 0, own);
    const uint64_t values[] = {held->numbers[0],
                               held->numbers[1],
                               citation_in(events, own ? own : alike, batch)->type_constant,
                               citation_in(events, own, batch)->site_constant,
                               held->letter == 'A' || held->letter == 'I',
                               held->letter == 'i' || held->letter == 'I',
                               tib,
                               held->numbers[2],
                               events->word_bytes};
    events->clock = clock_at(events, held->numbers[0]);
    write_event(events, batch, EVENT_ALLOCATION, values, G_N_ELEMENTS(values));
    events->clock = clock_after(events, held);
    held->letter = 0;
}

static void write_text(struct trace_events *events, const char *text, const struct trace_line *line,
                       struct batch *batch)
{
    g_autofree char *valid = g_utf8_make_valid(text + line->numbers[0],
                                               (gssize)MIN(line->numbers[1], QUOTED_LINE_BYTES));
    write_event(events, batch, EVENT_TEXT, &(uint64_t){batch_add_text(batch, valid)}, 1);
    events->text_count++;
}

static void take_line(struct trace_events *events, const char *text, const struct trace_line *line,
                      struct batch *batch)
{
    const uint64_t *numbers = line->numbers;
    bool is_its_type = line->kind == TRACE_TYPE && numbers[0] == events->held.numbers[0];
    if (line->kind != TRACE_TEXT)
        release(events, is_its_type ? numbers[1] : 0, batch);
    events->count_by_letter[(uint8_t)line->letter]++;
    if (line->kind == TRACE_STORE) {
        write_event(events, batch, EVENT_STORE, numbers, 3);
    } else if (line->kind == TRACE_CITATION) {
        events->next_citation = add_citation(events, text, line);
        events->citation_count++;
    } else if (line->kind == TRACE_ALLOCATION) {
        events->held = *line;
        events->held_citation = events->next_citation;
        events->next_citation = 0;
        events->least_next_id = numbers[0] + 1;
    } else if (line->kind == TRACE_DEATH) {
        write_event(events, batch, EVENT_DEATH, numbers, 2);
    } else if (line->kind == TRACE_BOOT) {
        const uint64_t values[] = {numbers[0], numbers[1], events->word_bytes};
        write_event(events, batch, EVENT_BOOT, values, G_N_ELEMENTS(values));
    } else if (line->kind == TRACE_TEXT) {
        write_text(events, text, line, batch);
    } else if (line->kind == TRACE_TYPE && !is_its_type) {
        events->next_citation = 0; /* it was that of the allocation whose line is lost */
    }
}

static bool declares_object(const struct trace_line *line)
{
    return line->kind == TRACE_ALLOCATION || line->kind == TRACE_BOOT;
}

/* The clock starts at the first allocation, which is where the first B line's object ends. */
static void start_run(struct trace_events *events, const struct trace_line *line,
                      const struct trace_line *end)
{
    while (line < end && !declares_object(line))
        line++;
    if (line < end)
        events->clock = line->kind == TRACE_BOOT ? clock_after(events, line)
                                                 : clock_at(events, line->numbers[0]);
    events->start_ts = events->clock;
    events->least_next_id = 0;
    events->is_in_run = true;
    id_table_clear(&events->citation_by_tib);
}

static void end_batch(const struct trace_events *events, struct batch *batch)
{
    batch->chunk.start_ts = events->start_ts;
    batch->chunk.end_ts = MAX(events->clock, events->start_ts);
    batch_flush(batch);
}

size_t trace_events_write(struct trace_events *events, const char *text,
                          const struct trace_lines *lines, size_t first, struct batch *batch)
{
    const struct trace_line *line = lines->lines + first;
    const struct trace_line *end = lines->lines + lines->count;
    batch_set_layouts(batch, events->layouts);
    batch->chunk = (struct chunk_header){.clock = CLOCK_BYTES, .producer = g_strdup("Jikes RVM")};
    batch->starts_chunk = !events->is_in_run;
    if (batch->starts_chunk)
        start_run(events, line, end);
    events->batch_number++;
    events->blank_count += first == 0 ? lines->blank_count : 0;
    for (; line < end; line++) {
        if (G_UNLIKELY(declares_object(line) && line->numbers[0] < events->least_next_id)) {
            release(events, 0, batch);
            events->is_in_run = false;
            break;
        }
        take_line(events, text, line, batch);
    }
    end_batch(events, batch);
    return (size_t)(line - lines->lines);
}

static void add_count(struct batch *batch, const char *key, uint64_t count)
{
    g_autofree char *value = g_strdup_printf("%" PRIu64, count);
    batch_add_property(batch, key, value);
}

void trace_events_end(struct trace_events *events, struct batch *batch)
{
    release(events, 0, batch);
    end_batch(events, batch);
    add_count(batch, "word_bytes", events->word_bytes);
    for (const char *letter = "BAaIiTUD"; *letter; letter++) {
        g_autofree char *key = g_strdup_printf("lines:%c", *letter);
        add_count(batch, key, events->count_by_letter[(uint8_t)*letter]);
    }
    add_count(batch, "lines:citation", events->citation_count);
    add_count(batch, "lines:blank", events->blank_count);
    add_count(batch, "lines:other", events->text_count);
}
