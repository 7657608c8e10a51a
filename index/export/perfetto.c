/* Events, pauses and counters as a trace that Perfetto and Chrome's DevTools open. */
#include "index/export/chrome_trace.h"
#include "index/export/export.h"
#include "index/model/describe.h"
#include "index/pauses/pauses.h"
#include "index/query/walk.h"
#include "index/text/append.h"
#include "index/text/json.h"

enum {
    REMEMBERED_STACKS = 8191,
    LONGEST_REMEMBERED_STACK = 2048,
    STAMP_ERROR_NANOSECONDS = 2000000
};

struct stack_text {
    uint64_t stack;
    char *json;
};

struct converter {
    const struct export_request *request;
    struct export_sink *sink;
    struct chrome_trace trace;
    struct constants *constants;
    GString *arguments, *text;
    GString *given_name; /* of the latest event; see field_holds_name() */
    struct stack_text *stacks;
};

static const char *censored(struct converter *converter, const char *name, struct value value)
{
    GString *text = g_string_truncate(converter->text, 0);
    describe_value(converter->constants, value, text);
    return censor_text(converter->trace.censor, name, (struct text){text->str, text->len}).bytes;
}

static void add_number(GString *arguments, struct value value)
{
    append_argument_name(arguments, value.field->name);
    if (field_is_real(value.field))
        json_append_real(arguments, value_real(value), value.field->kind == FIELD_FLOAT);
    else if (value.field->kind == FIELD_BOOLEAN)
        append_string(arguments, value.bits ? "true" : "false");
    else
        append_integer(arguments, value_integer(value));
}

static void add_text(GString *arguments, const char *name, const char *text)
{
    append_argument_name(arguments, name);
    json_append_text(arguments, text, strlen(text));
}

static void find_given_name(struct converter *converter, const struct event *event)
{
    const struct layout *layout = event->ref->layout;
    g_string_truncate(converter->given_name, 0);
    for (unsigned i = 0; i < layout->field_count && converter->given_name->len == 0; i++)
        if (layout->fields[i].kind == FIELD_TEXT && field_holds_name(layout->fields[i].name))
            g_string_assign(converter->given_name,
                            censored(converter, NULL, event_value(event, &layout->fields[i])));
}

static void add_field(struct converter *converter, struct value value)
{
    const char *field = value.field->name;
    if (value.field->column < COLUMN_FIELDS || value_is_null(value))
        return;
    bool is_named = converter->given_name->len > 0 && field_holds_named_value(field);
    if (field_is_textual(value.field))
        add_text(converter->arguments, field,
                 censored(converter, is_named ? converter->given_name->str : field, value));
    else
        add_number(converter->arguments, value);
}

static void append_frames(struct converter *converter, uint64_t stack, GString *out)
{
    struct record frames;
    bool exists = stack_frames(converter->constants, stack, &frames);
    struct frame frame;
    append_string(out, "[");
    for (unsigned depth = 0; exists && depth < converter->request->stack_depth &&
                             stack_next_frame(converter->constants, &frames, &frame);
         depth++) {
        describe_frame(converter->constants, &frame, g_string_truncate(converter->text, 0));
        append_string(out, depth ? "," : "");
        json_append_text(out, converter->text->str, converter->text->len);
    }
    append_string(out, "]");
}

static void add_stack(struct converter *converter, uint64_t stack)
{
    GString *out = converter->arguments;
    if (!stack || converter->request->stack_depth == 0)
        return;
    append_argument_name(out, "stack");
    struct stack_text *known = &converter->stacks[stack % REMEMBERED_STACKS];
    if (known->stack == stack) {
        append_string(out, known->json);
        return;
    }
    size_t start = out->len;
    append_frames(converter, stack, out);
    if (out->len - start <= LONGEST_REMEMBERED_STACK) {
        g_free(known->json);
        *known = (struct stack_text){stack, g_strdup(out->str + start)};
    }
}

static void add_counter(struct converter *converter, const struct event *event)
{
    static const char *const names[COUNTER_COUNT] = {
        [COUNTER_CPU] = "CPU load", [COUNTER_HEAP] = "Heap", [COUNTER_HEAP_LIMIT] = "Heap limit"};
    const struct block_ref *ref = event->ref;
    const struct meaning *meaning = ref->type->meaning;
    GString *series = g_string_truncate(converter->arguments, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(meaning->counter_fields); i++) {
        const char *name = meaning->counter_fields[i];
        const struct field *field = name ? layout_field(ref->layout, name) : NULL;
        if (meaning->counter == COUNTER_SERIES && i == 0)
            field = layout_field_at(ref->layout, COLUMN_FIELDS);
        if (field && !field_is_textual(field) && !value_is_null(event_value(event, field)))
            add_number(series, event_value(event, field));
    }
    const struct trace_event reading = {
        names[meaning->counter] ?: event_type_subject(ref->type), ref->type->name, ref->jvm_id,
        .ts = (int64_t)event->cells[COLUMN_TS], .arguments = series};
    if (series->len > 0)
        chrome_trace_add_counter(&converter->trace, &reading);
}

/* A phase of a collection is known by its own name, and an interval by its timer's. */
static const char *slice_name(const struct converter *converter, const struct event *event)
{
    const struct event_type *type = event->ref->type;
    if (converter->given_name->len > 0 && event->cells[COLUMN_DUR])
        return converter->given_name->str;
    return strchr(type->name, ' ') ? event_type_subject(type) : type_short_name(type->name);
}

static void add_event(struct converter *converter, const struct event *event)
{
    const struct block_ref *ref = event->ref;
    constants_trim(converter->constants);
    g_string_truncate(converter->arguments, 0);
    find_given_name(converter, event);
    for (unsigned i = 0; i < ref->layout->field_count; i++)
        add_field(converter, event_value(event, &ref->layout->fields[i]));
    add_stack(converter, event->cells[COLUMN_STACK]);
    uint32_t feedlet = constants_feedlet(converter->constants, event->cells[COLUMN_THREAD]);
    const struct trace_event slice = {
        slice_name(converter, event),
        ref->type->name,
        ref->jvm_id,
        feedlet ?: chrome_trace_track(&converter->trace, ref->jvm_id, TRACK_NO_THREAD),
        (int64_t)event->cells[COLUMN_TS],
        (int64_t)event->cells[COLUMN_DUR],
        converter->arguments};
    chrome_trace_add(&converter->trace, &slice);
}

static void add_events(struct converter *converter)
{
    const struct export_request *request = converter->request;
    /* Derived events, such as intervals, are walked only if a mask asks for them. */
    g_autoptr(TypeMask) every_type = type_mask_new();
    type_mask_add(every_type, "*");
    struct selection selection = request->selection;
    selection.types = selection.types ?: every_type;
    g_autoptr(Walk) walk = walk_new(request->snapshot, &selection, WALK_WINDOW, request->progress);
    for (struct event event; sink_offer(converter->sink) && walk_next(walk, &event);) {
        const struct meaning *meaning = event.ref->type->meaning;
        if (meaning->counter != COUNTER_NONE)
            add_counter(converter, &event);
        /* An event that is a whole pause is on the track of pauses already. */
        if (meaning->pause_part != PART_SAFEPOINT && meaning->pause_part != PART_GC_PAUSE)
            add_event(converter, &event);
    }
}

static void describe_pause(struct converter *converter, const struct pause *pause)
{
    static const char *const names[FIGURE_COUNT] = {[FIGURE_TTSP] = "ttsp",
                                                    [FIGURE_THREADS] = "threads",
                                                    [FIGURE_RUNNING] = "running",
                                                    [FIGURE_GC_ID] = "gc_id",
                                                    [FIGURE_HEAP_BEFORE] = "heap_before",
                                                    [FIGURE_HEAP_AFTER] = "heap_after"};
    GString *arguments = g_string_truncate(converter->arguments, 0);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (names[figure] && pause->figures[figure] != FIGURE_NONE) {
            append_argument_name(arguments, names[figure]);
            append_integer(arguments, pause->figures[figure]);
        }
    }
    if (pause->cause)
        add_text(arguments, "cause", pause->cause);
    if (pause->late_threads)
        add_text(arguments, "late_threads",
                 censor_string(converter->trace.censor, pause->late_threads));
}

static void add_phases(struct converter *converter, const struct pause *pause,
                       struct trace_event part)
{
    static const char *const names[] = {[FIGURE_TTSP] = "Reaching the safepoint",
                                        [FIGURE_CLEANUP] = "Cleanup",
                                        [FIGURE_VMOP] = "Operation",
                                        [FIGURE_LEAVING] = "Leaving"};
    int64_t end = part.ts + part.dur;
    part.category = "safepoint phase";
    part.arguments = NULL;
    for (unsigned figure = FIRST_PHASE; figure <= LAST_PHASE; figure++) {
        part.name = names[figure];
        part.dur = CLAMP(pause->figures[figure], 0, end - part.ts);
        if (part.dur > 0)
            chrome_trace_add_part(&converter->trace, &part);
        part.ts += part.dur;
    }
}

/* A log's stamps are rounded, so a pause can seem to start before the one before it has ended. */
static int64_t pause_start(const struct pause *pause, const struct trace_event *before)
{
    int64_t end = before->ts + before->dur;
    bool is_near = before->jvm_id == pause->jvm_id && pause->ts + STAMP_ERROR_NANOSECONDS > end;
    return pause->is_from_log && is_near ? MAX(pause->ts, end) : pause->ts;
}

static void add_pauses(struct converter *converter, enum pause_kind kind)
{
    const struct export_request *request = converter->request;
    const struct pause_query query = {request->snapshot, request->selection, .kind = kind};
    bool is_safepoint = kind == PAUSE_SAFEPOINT;
    g_autoptr(PauseReader) reader = pause_reader_new(&query);
    struct trace_event slice = {0};
    for (const struct pause *pause;
         sink_offer(converter->sink) && (pause = pause_reader_next(reader));) {
        describe_pause(converter, pause);
        slice = (struct trace_event){
            pause->name ?: "Pause",
            is_safepoint ? "safepoint" : "gc pause",
            pause->jvm_id,
            chrome_trace_track(&converter->trace, pause->jvm_id,
                               is_safepoint ? TRACK_SAFEPOINTS : TRACK_GC_PAUSES),
            pause_start(pause, &slice),
            pause_total(pause),
            converter->arguments};
        if (chrome_trace_add(&converter->trace, &slice) && is_safepoint)
            add_phases(converter, pause, slice);
    }
}

/* An event can begin before the recording that it ends in. */
static int64_t wall_clock_origin(const struct snapshot *snapshot)
{
    int64_t origin = INT64_MAX;
    for (unsigned i = 0; i < snapshot->block_count; i++)
        if (snapshot->blocks[i].chunk->clock == CLOCK_WALL)
            origin = MIN(origin, block_first_ts(snapshot->blocks[i].block));
    return origin == INT64_MAX ? 0 : MIN(origin, snapshot->start_ts);
}

static bool write_perfetto(const struct export_request *request, struct export_sink *sink,
                           G_GNUC_UNUSED GError **error)
{
    g_autoptr(Censor) censor = censor_new(request->shows_secrets);
    g_autoptr(Constants) constants = constants_new(request->snapshot);
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) given_name = g_string_new(NULL);
    g_autofree struct stack_text *stacks = g_new0(struct stack_text, REMEMBERED_STACKS);
    struct converter converter = {request,    sink,  .constants = constants, arguments, text,
                                  given_name, stacks};
    chrome_trace_begin(&converter.trace, request->snapshot, wall_clock_origin(request->snapshot),
                       censor, sink->text);
    add_pauses(&converter, PAUSE_SAFEPOINT);
    add_pauses(&converter, PAUSE_GC);
    add_events(&converter);
    chrome_trace_end(&converter.trace);
    for (size_t i = 0; i < REMEMBERED_STACKS; i++)
        g_free(stacks[i].json);
    return true;
}

const struct export_format perfetto_export = {"perfetto", ".json", CHOICE_STACK_DEPTH,
                                              .write = write_perfetto};
