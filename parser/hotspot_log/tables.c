#include "parser/hotspot_log/tables.h"

enum {
    MOST_COLUMNS = 5,
    MOST_GROUPS = 3,
    /* Before JDK 10 times have columns of this width with nothing between them. */
    NARROW_COLUMN = 6,
    NARROW_PADDING = 4,
    ELAPSED_COLUMN = 9
};

/* Far beyond any real pause, and small enough to turn into nanoseconds. */
#define MOST_MILLISECONDS INT64_C(100000000000)

/* The numbers between a pair of brackets. */
struct group {
    struct span text;
    unsigned count;
    int64_t numbers[MOST_COLUMNS];
};

static bool split_group(struct group *group)
{
    struct span rest = group->text;
    for (group->count = 0;; group->count++) {
        span_take_spaces(&rest);
        if (span_is_empty(rest))
            return true;
        if (group->count == MOST_COLUMNS ||
            !span_take_integer(&rest, &group->numbers[group->count]))
            return false;
    }
}

/* Makes sure of `count` times, cutting them apart by their widths if they touch. */
static bool expect_times(struct group *group, unsigned count, size_t last_width, size_t padding)
{
    if (group->count != count) {
        if (span_length(group->text) != (count - 1) * NARROW_COLUMN + last_width + padding)
            return false;
        for (unsigned i = 0; i < count; i++) {
            const char *start = group->text.at + (size_t)i * NARROW_COLUMN;
            struct span column = {start, start + (i + 1 < count ? NARROW_COLUMN : last_width)};
            span_take_spaces(&column);
            if (!span_take_integer(&column, &group->numbers[i]) || !span_is_empty(column))
                return false;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        if (group->numbers[i] > MOST_MILLISECONDS)
            return false;
        group->numbers[i] *= MILLISECOND_NS;
    }
    return true;
}

struct row {
    struct group groups[MOST_GROUPS]; /* from the right */
    unsigned group_count;
    bool is_closed;
    struct span tail;
};

/* Leaves in `line` what comes before the groups. */
static bool drop_groups(struct span *line, struct row *row)
{
    if (!span_drop_until(line, '[', &row->tail))
        return false;
    span_drop_spaces(line);
    if (span_last(*line) != ']')
        return false;
    row->groups[0].count = 0;
    row->groups[0].text = row->tail;
    row->is_closed = span_take_until(&row->tail, ']', &row->groups[0].text);
    for (row->group_count = 1; row->group_count < MOST_GROUPS && span_drop(line, "]");) {
        struct group *group = &row->groups[row->group_count++];
        if (!span_drop_until(line, '[', &group->text) || !split_group(group))
            return false;
        span_drop_spaces(line);
    }
    const struct group *threads = &row->groups[row->group_count - 1];
    return span_first(threads->text) == ' ' && (threads->count == 2 || threads->count == 3);
}

static enum line_kind read_nanoseconds(struct reading *reading, const struct group *times)
{
    struct safepoint_cells *cells = reading_begin_safepoint(reading, 1);
    if (times->count != 3 && times->count != 4)
        return LINE_NONE;
    cells->ttsp = times->numbers[0];
    cells->cleanup = times->count == 4 ? times->numbers[1] : ABSENT;
    cells->vmop = times->numbers[times->count - 2];
    reading->line->entry.dur = times->numbers[times->count - 1];
    return LINE_NANOSECOND_ROW;
}

static struct safepoint_cells *begin_milliseconds(struct reading *reading,
                                                  const struct group *times)
{
    struct safepoint_cells *cells = reading_begin_safepoint(reading, MILLISECOND_NS);
    cells->spin = times->numbers[0];
    cells->block = times->numbers[1];
    cells->ttsp = times->numbers[2];
    return cells;
}

static enum line_kind read_milliseconds(struct reading *reading, struct group *times)
{
    struct span *before = &reading->before;
    span_drop_spaces(before);
    if (!expect_times(times, MOST_COLUMNS, NARROW_COLUMN, NARROW_PADDING) ||
        !span_drop(before, ":") || !span_drop_decimal(before, SECOND_NS, &reading->line->figure))
        return LINE_NONE;
    struct safepoint_cells *cells = begin_milliseconds(reading, times);
    cells->cleanup = times->numbers[3];
    cells->vmop = times->numbers[4];
    reading->line->entry.dur = cells->ttsp + cells->cleanup + cells->vmop;
    return LINE_MILLISECOND_ROW;
}

static enum line_kind read_unstamped(struct reading *reading, struct group *sync,
                                     struct group *work)
{
    if (!expect_times(sync, 3, NARROW_COLUMN, 0) || !expect_times(work, 2, ELAPSED_COLUMN, 0))
        return LINE_NONE;
    struct safepoint_cells *cells = begin_milliseconds(reading, sync);
    cells->vmop = work->numbers[0];
    reading->line->figure = work->numbers[1];
    reading->line->entry.dur = cells->ttsp + cells->vmop;
    return LINE_UNSTAMPED_ROW;
}

/* Two counts of threads mean nanoseconds, and three milliseconds. */
static enum line_kind read_times(struct reading *reading, struct row *row)
{
    if (!row->is_closed || !split_group(&row->groups[0]))
        return LINE_NONE;
    if (row->group_count == MOST_GROUPS)
        return read_unstamped(reading, &row->groups[1], &row->groups[0]);
    return row->groups[1].count == 2 ? read_nanoseconds(reading, &row->groups[0])
                                     : read_milliseconds(reading, &row->groups[0]);
}

static struct span drop_operation(struct span *line)
{
    const char *end = line->end;
    return span_drop(line, "no vm operation") ? (struct span){line->end, end}
                                              : span_drop_name(line);
}

enum line_kind read_table_row(struct reading *reading)
{
    struct row row;
    reading->before = reading->rest;
    if (!drop_groups(&reading->before, &row))
        return LINE_NONE;
    struct span operation = drop_operation(&reading->before);
    if (span_is_empty(operation))
        return LINE_NONE;
    enum line_kind kind = read_times(reading, &row);
    if (kind == LINE_NONE)
        return reading_refuse(reading, "its columns are cut short or cannot be told apart");
    struct safepoint_cells *cells = &reading->line->entry.safepoint;
    const struct group *threads = &row.groups[row.group_count - 1];
    cells->threads = threads->numbers[0];
    cells->running = threads->numbers[1];
    cells->wait_to_block = threads->count == 3 ? threads->numbers[2] : ABSENT;
    struct group tail = {.text = row.tail}; /* may start with whether the page was armed */
    if (split_group(&tail) && (tail.count == 1 || tail.count == 2))
        cells->page_traps = tail.numbers[tail.count - 1];
    reading->line->text = reading_keep(reading, operation);
    return kind;
}

enum line_kind read_operation_count(struct reading *reading)
{
    struct span *before = &reading->before;
    *before = reading->rest;
    struct span count = span_drop_name(before);
    if (span_last(*before) != ' ' || !span_take_integer(&count, &reading->line->figure) ||
        !span_is_empty(count) || reading->line->figure > UINT32_MAX)
        return LINE_NONE;
    span_drop_spaces(before);
    struct span operation = span_drop_name(before);
    if (!g_ascii_isupper(span_first(operation)))
        return LINE_NONE;
    reading->line->text = reading_keep(reading, operation);
    return LINE_OPERATION_COUNT;
}

static struct summary_cells *begin_summary(struct reading *reading)
{
    reading->line->entry =
        (struct entry){.type = ENTRY_SUMMARY, .summary = {ABSENT, ABSENT, ABSENT, ABSENT, ABSENT}};
    return &reading->line->entry.summary;
}

enum line_kind read_maximum(struct reading *reading)
{
    struct span *rest = &reading->rest;
    struct summary_cells *cells = begin_summary(reading);
    int64_t *figure = &cells->max_vmop;
    if (span_take(rest, "sync time"))
        figure = &cells->max_sync;
    else if (span_take(rest, "cleanup time"))
        figure = &cells->max_cleanup;
    else if (!span_take(rest, "vm operation time (except for Exit VM operation)"))
        return LINE_NONE;
    span_take_spaces(rest);
    if (!span_take_integer(rest, figure))
        return LINE_NONE;
    if (span_take(rest, " ms") && *figure <= MOST_MILLISECONDS)
        *figure *= MILLISECOND_NS;
    else if (!span_take(rest, " ns"))
        return LINE_NONE;
    return LINE_SUMMARY;
}

/* The number comes last in unified logging, and first before it. */
enum line_kind read_coalesced(struct reading *reading)
{
    struct span count = reading->rest;
    span_take_spaces(&count);
    if (span_is_empty(count)) {
        span_drop_spaces(&reading->before);
        count = span_drop_name(&reading->before);
    }
    return span_take_integer(&count, &begin_summary(reading)->coalesced) ? LINE_SUMMARY : LINE_NONE;
}
