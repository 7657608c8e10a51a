#include "parser/hotspot_log/gc_lines.h"

static const struct heap_change no_heap_change = {ABSENT, ABSENT, ABSENT};

static struct gc_pause_cells *begin_pause(struct reading *reading)
{
    struct entry *entry = &reading->line->entry;
    entry->type = ENTRY_GC_PAUSE;
    entry->dur = ABSENT;
    entry->gc = (struct gc_pause_cells){.gc_id = ABSENT, .heap = no_heap_change};
    return &entry->gc;
}

/* "17468K" or "7168.0K" */
static bool drop_size(struct span *span, int64_t *bytes)
{
    static const char units[] = "BKMG";
    const char *letter = memchr(units, span_last(*span), sizeof units - 1);
    if (!letter)
        return false;
    int64_t unit = INT64_C(1) << (10 * (letter - units));
    span->end--;
    struct span number = span_drop_number(span);
    struct span whole = number;
    int64_t count;
    if (span_take_integer(&whole, &count) && span_is_empty(whole))
        return !__builtin_mul_overflow(count, unit, bytes);
    return span_take_decimal(&number, unit, bytes) && span_is_empty(number);
}

/* A capacity such as "(64M)" or a share such as "(25%)", which gives ABSENT. */
static bool drop_capacity(struct span *span, int64_t *bytes)
{
    *bytes = ABSENT;
    if (span_drop(span, "%)"))
        span_drop_number(span);
    else if (!span_drop(span, ")") || !drop_size(span, bytes))
        return false;
    return span_drop(span, "(");
}

/* "7M->6M(64M)", "7M(64M)->6M(64M)" or "16M(25%)->16M(25%)". Within XML, ">" is escaped. */
static bool drop_heap_change(struct span *span, struct heap_change *change)
{
    struct span rest = *span;
    struct heap_change read;
    int64_t earlier_capacity;
    if (!drop_capacity(&rest, &read.capacity) || !drop_size(&rest, &read.after) ||
        !(span_drop(&rest, "->") || span_drop(&rest, "-&gt;")) ||
        (span_last(rest) == ')' && !drop_capacity(&rest, &earlier_capacity)) ||
        !drop_size(&rest, &read.before))
        return false;
    span_drop_spaces(&rest);
    *span = rest;
    *change = read;
    return true;
}

/* Takes " (System.gc())", and gives what is within the outer pair. */
static bool take_parenthesis(struct span *span, struct span *inside)
{
    struct span rest = *span;
    span_take_spaces(&rest);
    if (!span_take(&rest, "("))
        return false;
    int depth = 1;
    for (const char *at = rest.at; at < rest.end; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0) {
            *inside = (struct span){rest.at, at};
            span->at = at + 1;
            return true;
        }
    }
    return false;
}

static void append_span(GString *out, struct span span)
{
    g_string_append_len(out, span.at, (gssize)span_length(span));
}

static void keep_name(struct reading *reading)
{
    reading->line->text =
        text_set_add(reading->texts, reading->scratch->str, reading->scratch->len);
}

/* The name is the text without its cause, which only these kinds of pause have. */
static void read_name_and_cause(struct reading *reading, struct span generation, struct span text)
{
    struct span rest = text;
    struct span cause;
    append_span(g_string_truncate(reading->scratch, 0), generation);
    if (span_take(&rest, "Young") || span_take(&rest, "Full") || span_take(&rest, "Mixed") ||
        span_take(&rest, "Initial Mark")) {
        (void)(span_take(&rest, " (Normal)") || span_take(&rest, " (Concurrent Start)") ||
               span_take(&rest, " (Prepare Mixed)") || span_take(&rest, " (Mixed)"));
        append_span(reading->scratch, (struct span){text.at, rest.at});
        if (take_parenthesis(&rest, &cause))
            reading->line->detail = reading_keep(reading, cause);
    }
    append_span(reading->scratch, rest);
    keep_name(reading);
}

/* ZGC gives the heap only for a whole cycle. */
static enum line_kind read_cycle(struct reading *reading, struct span text)
{
    struct entry *entry = &reading->line->entry;
    if (span_drop(&text, "s"))
        span_drop_decimal(&text, SECOND_NS, &entry->dur);
    span_drop_spaces(&text);
    return drop_heap_change(&text, &entry->gc.heap) ? LINE_GC_CYCLE : LINE_NONE;
}

enum line_kind read_unified_gc(struct reading *reading)
{
    struct span text = reading->rest;
    struct gc_pause_cells *cells = begin_pause(reading);
    if (!span_take_integer(&text, &cells->gc_id) || !span_take(&text, ") "))
        return LINE_NONE;
    if (span_starts(text, "Garbage Collection (") || span_starts(text, "Major Collection (") ||
        span_starts(text, "Minor Collection ("))
        return read_cycle(reading, text);
    struct span generation = {text.at, text.at};
    if (span_take(&text, "Y: ") || span_take(&text, "y: ") || span_take(&text, "O: "))
        generation.end = text.at;
    if (!span_take(&text, "Pause "))
        return LINE_NONE;
    if (!span_drop(&text, "ms") ||
        !span_drop_decimal(&text, MILLISECOND_NS, &reading->line->entry.dur) ||
        !span_drop(&text, " "))
        /* Without figures, the line only announces the pause. */
        return span_take_through(&text, "->") ? reading_refuse(reading, CUT_SHORT) : LINE_NONE;
    drop_heap_change(&text, &cells->heap);
    if (memchr(text.at, '[', span_length(text)))
        return reading_refuse(reading, CUT_SHORT);
    read_name_and_cause(reading, generation, text);
    return LINE_GC_PAUSE;
}

struct brackets {
    int64_t closed, opened; /* those closed that were open before; those then left open */
};

/*
 * Reads until `most` brackets that were open have closed. The entry gets the heap and duration
 * that stand directly within the last of those; deeper ones belong to a generation or a phase.
 */
static struct brackets read_brackets(struct reading *reading, int64_t most)
{
    struct entry *entry = &reading->line->entry;
    struct brackets brackets = {0};
    struct heap_change heap = no_heap_change;
    struct span read = {reading->rest.at, reading->rest.at};
    while (read.end < reading->rest.end && brackets.closed < most) {
        char character = *read.end++;
        struct span figures = read;
        if (character == '[' || (character == ']' && brackets.opened > 0)) {
            brackets.opened += character == '[' ? 1 : -1;
        } else if (character == ')' && brackets.opened == 0) {
            drop_heap_change(&figures, &heap);
        } else if (character == ']') {
            brackets.closed++;
            entry->gc.heap = heap;
            heap = no_heap_change;
            if (!span_drop(&figures, " secs]") ||
                !span_drop_decimal(&figures, SECOND_NS, &entry->dur))
                entry->dur = ABSENT;
        }
    }
    if (brackets.closed == most)
        reading->rest.at = read.end;
    return brackets;
}

static enum line_kind read_entry(struct reading *reading)
{
    keep_name(reading);
    begin_pause(reading);
    struct brackets brackets = read_brackets(reading, 1);
    reading->line->figure = brackets.closed ? 0 : 1 + brackets.opened;
    if (brackets.closed && reading->line->entry.dur == ABSENT)
        return reading_refuse(reading, CUT_SHORT);
    return LINE_GC_OPENING;
}

static void take_cause(struct reading *reading)
{
    struct span cause;
    if (take_parenthesis(&reading->rest, &cause))
        reading->line->detail = reading_keep(reading, cause);
}

/* " (G1 Evacuation Pause) (young) (initial-mark)", where the cause may be missing. */
static void name_g1_pause(struct reading *reading)
{
    struct span *rest = &reading->rest;
    if (!span_starts(*rest, " (young)") && !span_starts(*rest, " (mixed)") &&
        !span_starts(*rest, " (partial)"))
        take_cause(reading);
    g_string_assign(reading->scratch, span_take(rest, " (young)") ? "Young" : "Mixed");
    (void)(span_take(rest, " (mixed)") || span_take(rest, " (partial)"));
    struct span remark;
    while (take_parenthesis(rest, &remark))
        append_span(g_string_append_c(reading->scratch, ' '),
                    (struct span){remark.at - 1, remark.end + 1});
}

/* NULL for what is no pause, such as "[GC concurrent-mark-start]" or "[GC ref-proc". */
static const char *name_other_pause(struct reading *reading)
{
    struct span *rest = &reading->rest;
    if (span_take(rest, " cleanup"))
        return "Cleanup";
    if (span_take(rest, " remark") || span_take(rest, " (CMS Final Remark)"))
        return "Remark";
    if (span_take(rest, " (CMS Initial Mark)"))
        return "Initial Mark";
    span_take(rest, "--");
    take_cause(reading);
    span_take_spaces(rest);
    span_take(rest, "-- ");
    span_take_spaces(rest);
    if (span_starts(*rest, "[1 CMS-initial-mark"))
        return "Initial Mark";
    if (span_starts(*rest, "[YG occupancy"))
        return "Remark";
    char next = span_first(*rest);
    return reading->line->detail || !next || is_digit(next) || strchr("[{", next) ? "Young" : NULL;
}

enum line_kind read_bracketed_gc(struct reading *reading)
{
    if (!span_drop(&reading->before, "["))
        return LINE_NONE;
    if (span_take(&reading->rest, " pause")) {
        name_g1_pause(reading);
        return read_entry(reading);
    }
    const char *name = name_other_pause(reading);
    if (!name)
        return LINE_NONE;
    g_string_assign(reading->scratch, name);
    return read_entry(reading);
}

enum line_kind read_bracketed_full_gc(struct reading *reading)
{
    if (!span_drop(&reading->before, "["))
        return LINE_NONE;
    take_cause(reading);
    g_string_assign(reading->scratch, "Full");
    return read_entry(reading);
}

enum line_kind read_closing_brackets(struct reading *reading)
{
    begin_pause(reading);
    struct brackets brackets = read_brackets(reading, INT64_MAX);
    reading->before = reading->rest;
    reading->line->figure = brackets.closed;
    reading->line->reopened = brackets.opened;
    return brackets.closed > 0 ? LINE_GC_CLOSING : LINE_NONE;
}

enum line_kind read_g1_heap(struct reading *reading)
{
    struct span figures;
    return span_take_until(&reading->rest, ']', &figures) &&
                   drop_heap_change(&figures, &begin_pause(reading)->heap)
               ? LINE_GC_HEAP
               : LINE_NONE;
}
