#include "parser/jfr_legacy/derived.h"

#include "parser/jfr_legacy/names.h"

#include <inttypes.h>

enum {
    MOST_FIELDS = 4,
    NANOSECONDS_PER_MILLISECOND = 1000000
};

/* One derived type, and the row that it is being derived from. */
struct origin {
    struct legacy_decoder *decoder;
    struct event_block *block;
    struct legacy_members row;
    int64_t ts;
};

/* The layout of derived events, and what makes them of an event or of an item of its list. */
struct yield {
    const char *label;
    void (*derive)(const struct origin *origin, struct legacy_members members);
    struct field fields[MOST_FIELDS];
};

/* `values` are for the fields after the start, in order. */
static void emit(const struct origin *origin, int64_t ts, const uint64_t values[MOST_FIELDS])
{
    struct batch *batch = origin->decoder->batch;
    const struct layout *layout = batch->layouts->pdata[origin->block->layout];
    uint64_t *row = batch_begin_event(batch, origin->block);
    row[COLUMN_TS] = (uint64_t)CLAMP(ts, TS_LEAST, TS_GREATEST);
    for (unsigned i = 1; i < layout->field_count; i++)
        row[(size_t)layout->fields[i].column * origin->block->capacity] = values[i - 1];
    batch_end_derived_event(origin->block, batch->event_count);
}

static void copy_members(const struct origin *origin, struct legacy_members members)
{
    const struct layout *layout = origin->decoder->batch->layouts->pdata[origin->block->layout];
    uint64_t values[MOST_FIELDS] = {0};
    for (unsigned i = 1; i < layout->field_count; i++)
        values[i - 1] = legacy_member(members, layout->fields[i].name, layout->fields[i].kind);
    emit(origin, origin->ts, values);
}

static void emit_setting(const struct origin *origin, uint64_t id, uint64_t subject,
                         const char *name, const char *value)
{
    struct batch *batch = origin->decoder->batch;
    uint64_t values[MOST_FIELDS] = {id, batch_add_text(batch, name), 0, subject};
    values[2] = batch_add_text(batch, value);
    emit(origin, origin->ts, values);
}

static char *spell_span(int64_t nanoseconds)
{
    bool is_whole = nanoseconds % NANOSECONDS_PER_MILLISECOND == 0;
    return g_strdup_printf("%" PRId64 " %s",
                           is_whole ? nanoseconds / NANOSECONDS_PER_MILLISECOND : nanoseconds,
                           is_whole ? "ms" : "ns");
}

/* The record has every setting. Like later formats, this keeps those that apply to the type. */
static void split_settings(const struct origin *origin, struct legacy_members members)
{
    const struct legacy_types *types = &origin->decoder->chunk->types;
    uint64_t id = legacy_member(members, "id", FIELD_INTEGER);
    const struct legacy_type *type = legacy_type_by_id(types, &types->event_by_id, (uint32_t)id);
    if (!type)
        return;
    int64_t threshold = (int64_t)legacy_member(members, "threshold", FIELD_INTEGER);
    int64_t period = (int64_t)legacy_member(members, "period", FIELD_INTEGER);
    g_autofree char *threshold_text = spell_span(MAX(threshold, 0));
    g_autofree char *period_text = g_strdup_printf("%" PRId64 " ms", period);
    uint64_t subject = legacy_type_name(origin->decoder, type);
    emit_setting(origin, id, subject, "enabled",
                 legacy_member(members, "enabled", FIELD_INTEGER) ? "true" : "false");
    if (type->has_stack)
        emit_setting(origin, id, subject, "stackTrace",
                     legacy_member(members, "stacktrace", FIELD_INTEGER) ? "true" : "false");
    if (type->has_start)
        emit_setting(origin, id, subject, "threshold", threshold_text);
    if (type->is_periodic && period >= 0)
        emit_setting(origin, id, subject, "period", period > 0 ? period_text : "everyChunk");
}

static void emit_heap(const struct origin *origin, const char *member, const char *when, int64_t ts)
{
    struct batch *batch = origin->decoder->batch;
    struct legacy_members heap =
        legacy_members_of(batch, legacy_member(origin->row, member, FIELD_STRUCT));
    if (heap.layout)
        emit(origin, ts,
             (uint64_t[MOST_FIELDS]){legacy_member(origin->row, "gcId", FIELD_INTEGER),
                                     batch_add_text(batch, when),
                                     legacy_member(heap, "heapUsage", FIELD_INTEGER)});
}

static void split_heap(const struct origin *origin, struct legacy_members members)
{
    emit_heap(origin, "before", "Before GC", origin->ts);
    emit_heap(origin, "after", "After GC",
              origin->ts + (int64_t)members.values[COLUMN_DUR * members.stride]);
}

static const struct yield settings = {"Recording Setting",
                                      split_settings,
                                      {{"id", "Event Id", .kind = FIELD_INTEGER},
                                       {"name", "Setting Name", .kind = FIELD_TEXT},
                                       {"value", "Setting Value", .kind = FIELD_TEXT},
                                       {JFR_SETTING_TYPE_FIELD, "Event Type", .kind = FIELD_TEXT}}};
static const struct yield recordings = {
    "Flight Recording",
    copy_members,
    {{"id", "Id", .kind = FIELD_INTEGER}, {"name", "Name", .kind = FIELD_TEXT}}};
static const struct yield pairs = {
    "Key and Value",
    copy_members,
    {{"key", "Key", .kind = FIELD_TEXT}, {"value", "Value", .kind = FIELD_TEXT}}};
static const struct yield processes = {"System Process",
                                       copy_members,
                                       {{"pid", "Process Identifier", .kind = FIELD_INTEGER},
                                        {"commandLine", "Command Line", .kind = FIELD_TEXT}}};
static const struct yield heap_summaries = {
    "Heap Summary",
    split_heap,
    {{"gcId", "GC Identifier", .kind = FIELD_UNSIGNED},
     {"when", "When", .kind = FIELD_TEXT},
     {"heapUsed", "Heap Used", .kind = FIELD_UNSIGNED, .unit = UNIT_BYTES}}};

/* A derived type is called SOURCE#PART. Rows with one source are adjacent. */
static const struct derivation {
    const char *source, *part;
    const struct yield *yield;
    bool is_list; /* the part is a list in the source, and each item yields */
} derivations[] = {
    {HOTSPOT_INFO "recordings/recording_setting", "settings", &settings, false},
    {JROCKIT_INFO "recordings/active", "recordings", &recordings, true},
    {JROCKIT_INFO "recordings/active", "settings", &settings, true},
    {JROCKIT_INFO "recordings/settingsChanged", "settings", &settings, true},
    {JROCKIT_JVM "os/environment", "variables", &pairs, true},
    {JROCKIT_JVM "os/processes", "processes", &processes, true},
    {JROCKIT_JVM "vm/gc/garbage_collection", "heap", &heap_summaries, false},
    {JROCKIT_JVM "vm/system_properties", "properties", &pairs, true},
};

void legacy_add_times(struct layout *layout, bool has_duration)
{
    static const struct field start = {"startTime", "Start Time", .unit = UNIT_EPOCH_NANOSECONDS};
    static const struct field duration = {"duration", "Duration", .unit = UNIT_NANOSECONDS};
    layout_add_field_at(layout, &start, COLUMN_TS);
    if (has_duration)
        layout_add_field_at(layout, &duration, COLUMN_DUR);
}

static struct layout *derived_layout(const char *name, const char *label)
{
    struct layout *layout = layout_new(name, SHAPE_EVENT);
    layout->label = layout_keep(layout, label);
    layout->is_derived = true;
    legacy_add_times(layout, false);
    return layout;
}

struct layout *legacy_loss_layout(void)
{
    static const struct field thread = {"eventThread", "Event Thread",
                                        .type_name = "java.lang.Thread", .kind = FIELD_STRUCT};
    static const struct field amount = {"amount", "Data Lost", .kind = FIELD_UNSIGNED,
                                        .unit = UNIT_BYTES};
    struct layout *layout = derived_layout(HOTSPOT_INFO "#buffer_lost", "Data Loss");
    layout_add_field_at(layout, &thread, COLUMN_THREAD);
    layout_add_field(layout, &amount);
    return layout;
}

void legacy_declare_derived(struct legacy_types *types, struct legacy_type *type)
{
    type->first_derived = types->layouts->len;
    for (unsigned i = 0; i < G_N_ELEMENTS(derivations); i++) {
        const struct derivation *derivation = &derivations[i];
        if (strcmp(derivation->source, legacy_layout(types, type)->name) != 0)
            continue;
        g_autofree char *name = g_strconcat(derivation->source, "#", derivation->part, NULL);
        struct layout *layout = derived_layout(name, derivation->yield->label);
        for (unsigned place = 0; place < MOST_FIELDS && derivation->yield->fields[place].name;
             place++)
            layout_add_field(layout, &derivation->yield->fields[place]);
        g_ptr_array_add(types->layouts, layout);
        type->first_derivation = i - type->derived_count++;
    }
}

static void derive_from_items(const struct origin *origin, const struct derivation *derivation)
{
    const struct batch *batch = origin->decoder->batch;
    uint64_t list = legacy_member(origin->row, derivation->part, FIELD_ARRAY);
    struct legacy_members items = legacy_members_of(batch, list);
    if (!items.layout || items.layout->fields[0].kind != FIELD_STRUCT)
        return;
    uint32_t count = g_array_index(batch->constants, struct constant, list).length;
    for (uint32_t i = 0; i < count; i++)
        derivation->yield->derive(origin, legacy_members_of(batch, items.values[i]));
}

void legacy_derive(struct legacy_decoder *decoder, const struct legacy_type *type)
{
    struct event_block *blocks = decoder->batch->blocks;
    const struct event_block *source = &blocks[type->layout];
    struct origin origin = {.decoder = decoder,
                            .row = {legacy_layout(&decoder->chunk->types, type),
                                    source->cells + source->rows, source->capacity}};
    origin.ts = (int64_t)origin.row.values[COLUMN_TS];
    for (uint32_t i = 0; i < type->derived_count; i++) {
        const struct derivation *derivation = &derivations[type->first_derivation + i];
        origin.block = &blocks[type->first_derived + i];
        if (derivation->is_list)
            derive_from_items(&origin, derivation);
        else
            derivation->yield->derive(&origin, origin.row);
    }
}

bool legacy_derive_loss(struct legacy_decoder *decoder, struct cursor body)
{
    struct origin origin = {.decoder = decoder,
                            .block = &decoder->batch->blocks[LEGACY_LOSS_LAYOUT]};
    decoder->ticks = legacy_i64(&body);
    uint32_t os_id = legacy_u32(&body);
    uint32_t amount = legacy_u32(&body);
    if (cursor_failed(&body))
        return false;
    emit(&origin, legacy_moment(decoder->chunk, decoder->ticks),
         (uint64_t[MOST_FIELDS]){legacy_thread(decoder, os_id), amount});
    return true;
}
