#include "parser/hotspot_log/messages.h"

#include "parser/hotspot_log/gc_lines.h"
#include "parser/hotspot_log/tables.h"

enum {
    STOPPED_TIME_RESOLUTION = 100 /* seconds have seven decimals */
};

/* A number counts only with the words after it, so that a cut line gives no small one. */
G_ALWAYS_INLINE static inline bool take_figure(struct span *rest, const char *key, const char *unit,
                                               int64_t *cell)
{
    struct span after = {rest->at, rest->end};
    int64_t figure;
    if (!span_take(&after, key) || !span_take_integer(&after, &figure) || !span_take(&after, unit))
        return false;
    *cell = figure;
    rest->at = after.at;
    return true;
}

/* In the order that the JVM writes them, so that one call usually takes all. */
G_ALWAYS_INLINE static inline bool take_known_keys(struct span *rest, struct entry *entry)
{
    struct safepoint_cells *cells = &entry->safepoint;
    const char *start = rest->at;
    take_figure(rest, ", Time since last: ", " ns", &cells->since_last);
    take_figure(rest, ", Reaching safepoint: ", " ns", &cells->ttsp);
    take_figure(rest, ", Cleanup: ", " ns", &cells->cleanup);
    take_figure(rest, ", At safepoint: ", " ns", &cells->vmop);
    take_figure(rest, ", Leaving safepoint: ", " ns", &cells->leaving);
    take_figure(rest, ", Total: ", " ns", &entry->dur);
    if (take_figure(rest, ", Threads: ", " runnable", &cells->running))
        take_figure(rest, ", ", " total", &cells->threads);
    return rest->at > start;
}

/* The length of a pair such as ", Warming up: 7 ns"; 0 if the text is anything else. */
static size_t measure_other_key(struct span text)
{
    struct span rest = text;
    if (!span_take(&rest, ", "))
        return 0;
    while (g_ascii_isalpha(span_first(rest)) || span_first(rest) == ' ')
        rest.at++;
    if (!span_take(&rest, ": "))
        return 0;
    while (g_ascii_isalnum(span_first(rest)) || span_first(rest) == ' ' || span_first(rest) == '.')
        rest.at++;
    return (size_t)(rest.at - text.at);
}

/* The keys have changed four times, so any may be missing or new, except the total. */
static enum line_kind read_safepoint(struct reading *reading)
{
    struct span rest = reading->rest;
    struct span operation;
    if (!span_take_until(&rest, '"', &operation) || !(span_is_empty(rest) || *rest.at == ','))
        return LINE_NONE;
    reading_begin_safepoint(reading, 1);
    for (bool has_moved = true; has_moved && !span_is_empty(rest);) {
        has_moved = take_known_keys(&rest, &reading->line->entry);
        size_t length = has_moved ? 0 : measure_other_key(rest);
        rest.at += length;
        has_moved |= length > 0;
    }
    if (reading->line->entry.dur == ABSENT)
        return reading_refuse(reading, CUT_SHORT);
    reading->line->text = reading_keep(reading, operation);
    reading->rest.at = rest.at;
    return LINE_SAFEPOINT;
}

/* A clock that is set back during the pause makes it negative. */
static bool take_seconds(struct span *span, int64_t *nanoseconds)
{
    struct span rest = *span;
    bool is_negative = span_take(&rest, "-");
    int64_t value;
    if (!span_take_decimal(&rest, SECOND_NS, &value) || !span_take(&rest, " seconds"))
        return false;
    *nanoseconds = is_negative ? -value : value;
    *span = rest;
    return true;
}

static enum line_kind read_stopped(struct reading *reading)
{
    struct span *rest = &reading->rest;
    struct safepoint_cells *cells = reading_begin_safepoint(reading, STOPPED_TIME_RESOLUTION);
    if (!span_take(rest, " threads were stopped: ") ||
        !take_seconds(rest, &reading->line->entry.dur))
        return reading_refuse(reading, CUT_SHORT);
    if (span_take(rest, ", Stopping threads took: ") && take_seconds(rest, &cells->ttsp))
        cells->ttsp = MAX(cells->ttsp, ABSENT);
    return LINE_STOPPED;
}

static enum line_kind read_application_time(struct reading *reading)
{
    return take_seconds(&reading->rest, &reading->line->figure) && reading->line->figure >= 0
               ? LINE_APPLICATION_TIME
               : LINE_NONE;
}

static enum line_kind keep_rest(struct reading *reading, enum line_kind kind)
{
    reading->line->text = reading_keep(reading, reading->rest);
    reading->rest.at = reading->rest.end;
    return kind;
}

static enum line_kind read_entering(struct reading *reading)
{
    return keep_rest(reading, LINE_ENTERING);
}

/* The end of a record whose start is lost. */
static enum line_kind read_remnant(struct reading *reading)
{
    return span_drop(&reading->before, ", ") ? reading_refuse(reading, CUT_SHORT) : LINE_NONE;
}

static enum line_kind read_timeout(struct reading *reading)
{
    return span_drop(&reading->before, "# ") ? LINE_TIMEOUT : LINE_NONE;
}

static enum line_kind read_collector(struct reading *reading)
{
    static const char *const collectors[] = {"G1",
                                             "Serial",
                                             "Parallel",
                                             "Shenandoah",
                                             "Epsilon",
                                             "The Z Garbage Collector",
                                             "Concurrent Mark Sweep"};
    for (size_t i = 0; i < G_N_ELEMENTS(collectors); i++)
        if (span_equals(reading->rest, collectors[i]))
            return keep_rest(reading, LINE_BANNER);
    return LINE_NONE;
}

/* "17.0.15+6 (release)" */
static enum line_kind read_version(struct reading *reading)
{
    struct span build;
    if (!is_digit(span_first(reading->rest)) || !span_drop_until(&reading->rest, ' ', &build) ||
        !(span_equals(build, "(release)") || span_drop(&build, "debug)")))
        return LINE_NONE;
    return keep_rest(reading, LINE_VERSION);
}

/* "25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on ..." */
static enum line_kind read_release(struct reading *reading)
{
    const char *const mark = "), built on";
    struct span rest = reading->rest;
    if (!span_take_through(&rest, " JRE (") || !span_take_through(&rest, mark))
        return LINE_NONE;
    struct span start = {reading->rest.at, rest.at - strlen(mark)};
    span_drop_until(&start, '(', &reading->rest);
    return keep_rest(reading, LINE_RELEASE);
}

static enum line_kind read_rotation(struct reading *reading)
{
    reading->rest.at = reading->rest.end;
    return LINE_ROTATION;
}

/* Takes `words` and reads the message with `read`. False leaves the way open to other words. */
G_ALWAYS_INLINE static inline bool try_message(struct reading *reading, const char *words,
                                               enum line_kind (*read)(struct reading *))
{
    if (!span_take(&reading->rest, words))
        return false;
    reading->line->kind = read(reading);
    return true;
}

static inline bool read_by_words(struct reading *reading)
{
    switch (*reading->rest.at) {
    case 'A':
        return try_message(reading, "Application time: ", read_application_time) ||
               try_message(reading, "At safepoint: ", read_remnant);
    case 'E':
        return try_message(reading, "Entering safepoint region: ", read_entering);
    case 'F':
        return try_message(reading, "Full GC", read_bracketed_full_gc);
    case 'G':
        return try_message(reading, "GC(", read_unified_gc) ||
               try_message(reading, "GC log file created ", read_rotation) ||
               try_message(reading, "GC", read_bracketed_gc);
    case 'H':
        return try_message(reading, "Heap: ", read_g1_heap);
    case 'M':
        return try_message(reading, "Maximum ", read_maximum);
    case 'S':
        return try_message(reading, "Safepoint \"", read_safepoint) ||
               try_message(reading, "SafepointSynchronize::begin: Timeout detected",
                           read_timeout) ||
               try_message(reading, "Stopping threads took: ", read_remnant);
    case 'T':
        return try_message(reading, "Total time for which application", read_stopped);
    case 'U':
        return try_message(reading, "Using ", read_collector);
    case 'V':
        return try_message(reading, "VM operations coalesced during safepoint", read_coalesced) ||
               try_message(reading, "VM (", read_release) ||
               try_message(reading, "Version: ", read_version);
    default:
        return false;
    }
}

/* Every message starts with a capital, and few other characters of a log are one. */
static inline const char *find_capital(const char *at, const char *end)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (; at < end; at += sizeof(uint64_t)) {
        uint64_t word = load_little_endian((const uint8_t *)at) & ~VARINT_MORE_BITS;
        uint64_t capitals =
            (word + ones * (0x80 - 'A')) & ~(word + ones * (0x7f - 'Z')) & VARINT_MORE_BITS;
        if (capitals)
            return at + __builtin_ctzll(capitals) / 8;
    }
    return end;
}

enum line_kind message_find(struct reading *reading, struct span text, const char **from)
{
    for (const char *at = *from; (at = find_capital(at, text.end)) < text.end; at++) {
        if (is_digit(at[1])) /* the T of a date, most likely */
            continue;
        reading->before = (struct span){text.at, at};
        reading->rest = (struct span){at, text.end};
        reading->line->text = reading->line->detail = 0;
        if (read_by_words(reading) && reading->line->kind != LINE_NONE) {
            *from = reading->rest.at;
            return reading->line->kind;
        }
    }
    return LINE_NONE;
}

static void keep_thread_name(struct reading *reading, struct span name, bool is_escaped)
{
    static const char *const entities[][2] = {
        {"&quot;", "\""}, {"&apos;", "'"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}};
    GString *text = g_string_truncate(reading->scratch, 0);
    g_string_append_len(text, name.at, (gssize)span_length(name));
    for (size_t i = 0; is_escaped && i < G_N_ELEMENTS(entities); i++)
        g_string_replace(text, entities[i][0], entities[i][1], 0);
    reading->line->text = text_set_add(reading->texts, text->str, text->len);
}

/* `# "NAME" #21 daemon prio=5 tid=0x7f52fc0e8330 nid=0x2400 runnable`; NAME may hold quotes. */
static enum line_kind read_late_thread(struct reading *reading)
{
    struct span name = reading->rest;
    struct span details;
    if (!span_take_until(&name, '#', &reading->before))
        return LINE_NONE;
    bool is_escaped = span_take(&name, " &quot;");
    if (!(is_escaped || span_take(&name, " \"")) ||
        !span_drop_until(&name, is_escaped ? '&' : '"', &details))
        return LINE_NONE;
    struct thread_cells thread = {0};
    span_take(&details, "quot;");
    if (span_take(&details, " #"))
        span_take_integer(&details, &thread.java_id);
    if (!span_take_through(&details, " nid="))
        return LINE_NONE;
    thread.os_id = g_ascii_strtoll(details.at, NULL, 0);
    reading->line->entry = (struct entry){.type = ENTRY_TIMEOUT, .thread = thread};
    keep_thread_name(reading, name, is_escaped);
    return LINE_LATE_THREAD;
}

/* <hotspot_log version='160 1' process='11309' time_ms='1798873801398'> */
static enum line_kind read_xml_root(struct reading *reading)
{
    struct span rest = reading->rest;
    struct stamp *stamp = &reading->line->stamp;
    int64_t start;
    if (span_take_through(&rest, "process='"))
        span_take_integer(&rest, &stamp->pid);
    if (span_take_through(&rest, "time_ms='") && span_take_integer(&rest, &start) &&
        start < TS_GREATEST / MILLISECOND_NS) {
        stamp->wall = start * MILLISECOND_NS;
        stamp->uptime = 0;
    }
    return LINE_BANNER;
}

static enum line_kind read_by_ending(struct reading *reading)
{
    struct span *before = &reading->before;
    *before = reading->rest;
    if (span_drop(before, "secs]"))
        return read_closing_brackets(reading);
    if (span_drop(before, " messages dropped due to async logging")) {
        span_drop_number(before);
        return LINE_DROPPED;
    }
    if (span_drop(before, " secs") &&
        span_drop_decimal(before, SECOND_NS, &reading->line->figure) &&
        span_drop(before, "safepoint cleanup tasks, "))
        return LINE_CLEANUP;
    return read_operation_count(reading);
}

enum line_kind message_find_by_shape(struct reading *reading, struct span text)
{
    reading->before = (struct span){text.at, text.at};
    reading->rest = text;
    reading->line->text = reading->line->detail = 0;
    if (span_starts(text, "<hotspot_log "))
        return read_xml_root(reading);
    enum line_kind kind = read_table_row(reading);
    if (kind == LINE_NONE)
        kind = read_late_thread(reading);
    return kind == LINE_NONE ? read_by_ending(reading) : kind;
}
