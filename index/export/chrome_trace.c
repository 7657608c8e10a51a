#include "index/export/chrome_trace.h"

#include "index/text/append.h"
#include "index/text/json.h"

enum {
    NANOSECONDS_PER_MICROSECOND = 1000,
    MOST_REMEMBERED_SLICES = 1 << 19
};

static void append_quoted(GString *out, const char *text)
{
    json_append_text(out, text, strlen(text));
}

void append_argument_name(GString *arguments, const char *name)
{
    if (arguments->len > 0)
        append_string(arguments, ",");
    append_quoted(arguments, name);
    append_string(arguments, ":");
}

static void append_microseconds(GString *out, const char *key, int64_t nanoseconds)
{
    append_string(out, key);
    append_digits(out, (uint64_t)nanoseconds / NANOSECONDS_PER_MICROSECOND, 1);
    append_string(out, ".");
    append_digits(out, (uint64_t)nanoseconds % NANOSECONDS_PER_MICROSECOND, 3);
}

static const struct jvm *jvm_of(const struct chrome_trace *trace, uint32_t jvm_id)
{
    return &g_array_index(trace->snapshot->jvms, struct jvm, jvm_id - 1);
}

/* Importers drop what is before zero. */
static int64_t elapsed(const struct chrome_trace *trace, const struct trace_event *event)
{
    return MAX(event->ts - (jvm_of(trace, event->jvm_id)->clock == CLOCK_WALL ? trace->origin : 0),
               0);
}

static void open_record(struct chrome_trace *trace, const char *phase,
                        const struct trace_event *event, int64_t time)
{
    GString *out = trace->out;
    append_string(out, trace->record_count++ ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    append_string(out, phase);
    append_string(out, "\",\"name\":");
    append_quoted(out, event->name);
    append_string(out, ",\"cat\":");
    append_quoted(out, event->category);
    append_string(out, ",\"pid\":");
    append_integer(out, event->jvm_id);
    append_string(out, ",\"tid\":");
    append_integer(out, event->track);
    append_microseconds(out, ",\"ts\":", time);
}

static void close_record(struct chrome_trace *trace, const GString *arguments)
{
    append_string(trace->out, ",\"args\":{");
    if (arguments)
        append_bytes(trace->out, arguments->str, arguments->len);
    append_string(trace->out, "}}");
}

static void add_name(struct chrome_trace *trace, const char *what, uint32_t jvm_id, uint32_t track,
                     const char *name)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    append_argument_name(arguments, "name");
    append_quoted(arguments, censor_string(trace->censor, name));
    open_record(trace, "M", &(struct trace_event){what, "__metadata", jvm_id, .track = track}, 0);
    close_record(trace, arguments);
}

static void name_process(struct chrome_trace *trace, uint32_t jvm_id)
{
    const struct jvm *jvm = jvm_of(trace, jvm_id);
    g_autoptr(GString) name = g_string_new(jvm->name ?: "JVM");
    if (jvm->pid)
        g_string_append_printf(name, " (pid %" G_GINT64_FORMAT ")", jvm->pid);
    add_name(trace, "process_name", jvm_id, 0, name->str);
}

uint32_t chrome_trace_track(const struct chrome_trace *trace, uint32_t jvm_id, enum jvm_track track)
{
    return trace->snapshot->feedlet_count + 1 + (jvm_id - 1) * JVM_TRACKS + track;
}

static const char *track_name(const struct chrome_trace *trace, uint32_t track)
{
    static const char *const names[JVM_TRACKS] = {[TRACK_SAFEPOINTS] = "Safepoints",
                                                  [TRACK_GC_PAUSES] = "GC pauses",
                                                  [TRACK_NO_THREAD] = "Events without a thread"};
    uint32_t feedlets = trace->snapshot->feedlet_count;
    return track <= feedlets ? snapshot_feedlet(trace->snapshot, track)->name
                             : names[(track - feedlets - 1) % JVM_TRACKS];
}

void chrome_trace_begin(struct chrome_trace *trace, const struct snapshot *snapshot, int64_t origin,
                        struct censor *censor, GString *out)
{
    *trace = (struct chrome_trace){snapshot, out, censor, .origin = origin};
    uint32_t track_count = chrome_trace_track(trace, snapshot->jvms->len + 1, 0);
    trace->nesting = nesting_new(track_count, MOST_REMEMBERED_SLICES);
    trace->is_named = g_new0(bool, track_count);
    append_string(out, "{\"traceEvents\":[");
    for (uint32_t jvm_id = 1; jvm_id <= snapshot->jvms->len; jvm_id++)
        name_process(trace, jvm_id);
}

void chrome_trace_end(struct chrome_trace *trace)
{
    g_string_append_printf(
        trace->out, "\n],\"otherData\":{\"origin_ts\":\"%" G_GINT64_FORMAT "\"}}\n", trace->origin);
    nesting_free(trace->nesting);
    g_free(trace->is_named);
}

void chrome_trace_add_part(struct chrome_trace *trace, const struct trace_event *event)
{
    open_record(trace, "X", event, elapsed(trace, event));
    append_microseconds(trace->out, ",\"dur\":", event->dur);
    close_record(trace, event->arguments);
}

static void add_asynchronous(struct chrome_trace *trace, const struct trace_event *event)
{
    uint64_t id = trace->record_count;
    for (int is_end = false; is_end <= true; is_end++) {
        open_record(trace, is_end ? "e" : "b", event, elapsed(trace, event) + is_end * event->dur);
        g_string_append_printf(trace->out, ",\"id2\":{\"local\":\"0x%" G_GINT64_MODIFIER "x\"}",
                               id);
        g_autoptr(GString) thread = g_string_new(NULL);
        const char *name = track_name(trace, event->track);
        append_argument_name(thread, "on thread");
        append_quoted(thread, censor_string(trace->censor, name));
        close_record(trace, is_end ? thread : event->arguments);
    }
}

bool chrome_trace_add(struct chrome_trace *trace, const struct trace_event *event)
{
    if (!trace->is_named[event->track])
        add_name(trace, "thread_name", event->jvm_id, event->track,
                 track_name(trace, event->track));
    trace->is_named[event->track] = true;
    int64_t start = elapsed(trace, event);
    if (event->dur <= 0) {
        open_record(trace, "i", event, start);
        append_string(trace->out, ",\"s\":\"t\"");
        close_record(trace, event->arguments);
        return true;
    }
    bool nests = nesting_admit(trace->nesting, event->track, start, start + event->dur);
    if (nests)
        chrome_trace_add_part(trace, event);
    else
        add_asynchronous(trace, event);
    return nests;
}

void chrome_trace_add_counter(struct chrome_trace *trace, const struct trace_event *event)
{
    open_record(trace, "C", event, elapsed(trace, event));
    close_record(trace, event->arguments);
}
