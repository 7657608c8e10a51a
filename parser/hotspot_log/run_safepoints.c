/* Makes one entry of all that a run says of a safepoint, in whichever dialects and order. */
#include "parser/hotspot_log/run.h"

/* Stamps are whole milliseconds, and a table keeps its own in a float of 24 bits. */
#define STAMP_TOLERANCE (2 * MILLISECOND_NS)
#define LATE_STAMP_TOLERANCE (20 * MILLISECOND_NS)
#define FLOAT_STEP_SHIFT 23

static bool is_named(const struct run *run, int64_t operation, const char *name)
{
    return operation && strcmp(text_set_get(run->texts, operation), name) == 0;
}

static bool is_shutdown(const struct run *run, int64_t operation)
{
    return is_named(run, operation, "Exit") || is_named(run, operation, "Halt") ||
           is_named(run, operation, "None");
}

static bool is_row(const struct entry *entry)
{
    return entry && entry->type == ENTRY_SAFEPOINT && entry->safepoint.resolution == MILLISECOND_NS;
}

/* Returns the names as one text, and dates a report that had no stamp by its safepoint. */
static uint32_t settle_timeout(struct run *run, const struct timeout *timeout, int64_t start)
{
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned left = timeout->thread_count;
    for (entry_number number = timeout->first_thread; left > 0 && number <= run_last_number(run);
         number++) {
        struct entry *entry = run_entry(run, number);
        if (!entry || entry->type != ENTRY_TIMEOUT)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               text_set_get(run->texts, entry->thread.name));
        entry->ts = timeout->is_time_approximate ? start : entry->ts;
        left--;
    }
    return names->len > 0 ? text_set_add(run->texts, names->str, names->len) : 0;
}

static void attach_latest_timeout(struct run *run, struct entry *entry)
{
    if (run->timeouts->len == 0)
        return;
    const struct timeout *latest =
        &g_array_index(run->timeouts, struct timeout, run->timeouts->len - 1);
    entry->safepoint.late_threads = settle_timeout(run, latest, entry->ts);
    g_array_set_size(run->timeouts, 0);
}

static int compare_by_falling_ttsp(gconstpointer left, gconstpointer right)
{
    int64_t one = (*(struct entry *const *)left)->safepoint.ttsp;
    int64_t other = (*(struct entry *const *)right)->safepoint.ttsp;
    return (one < other) - (one > other);
}

static int compare_by_place(gconstpointer left, gconstpointer right)
{
    const struct entry *one = *(struct entry *const *)left;
    const struct entry *other = *(struct entry *const *)right;
    return (one > other) - (one < other);
}

/* Rows may come in a batch long after the reports, which then belong to the slowest, in order. */
static void attach_timeouts_to_rows(struct run *run)
{
    if (run->timeouts->len == 0 || run->table.has_stopped_lines)
        return;
    const struct timeout *timeouts = &g_array_index(run->timeouts, struct timeout, 0);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (entry_number number = MAX(timeouts[run->timeouts->len - 1].first_thread, run->written + 1);
         number <= run_last_number(run); number++)
        if (is_row(run_entry(run, number)))
            g_ptr_array_add(rows, run_entry(run, number));
    if (rows->len == 0)
        return;
    g_ptr_array_sort(rows, compare_by_falling_ttsp);
    g_ptr_array_set_size(rows, (int)MIN(rows->len, run->timeouts->len));
    g_ptr_array_sort(rows, compare_by_place);
    for (unsigned i = 0; i < rows->len; i++) {
        struct entry *row = rows->pdata[i];
        row->safepoint.late_threads = settle_timeout(run, &timeouts[i], row->ts);
    }
    g_array_set_size(run->timeouts, 0);
}

/* When the safepoint under way began, as far as can be told without its own stamp. */
static int64_t estimate_start(const struct run *run, int64_t since_last)
{
    if (run->announced.start != ABSENT)
        return run->announced.start;
    return time_after(run->clock.now, since_last);
}

void run_add_timeout(struct run *run, const struct line *line)
{
    run_release_held_row(run);
    attach_timeouts_to_rows(run);
    struct timeout timeout = {.first_thread = run_last_number(run) + 1,
                              .is_time_approximate = run_read_clock(run, &line->stamp) == ABSENT};
    timeout.ts = run->clock.now;
    g_array_append_val(run->timeouts, timeout);
}

void run_add_late_thread(struct run *run, struct line *line)
{
    if (run->timeouts->len == 0)
        run_add_timeout(run, line);
    g_array_index(run->timeouts, struct timeout, run->timeouts->len - 1).thread_count++;
    line->entry.ts = run->clock.now;
    line->entry.thread.name = line->text;
    run_add_entry(run, &line->entry);
    run->has_pauses = true;
}

static void take_threads(struct safepoint_cells *cells, const struct safepoint_cells *row)
{
    cells->threads = row->threads;
    cells->running = row->running;
    cells->wait_to_block = row->wait_to_block;
    cells->page_traps = row->page_traps;
}

static bool has_uptime(const struct run *run)
{
    return run->clock.kind == CLOCK_UPTIME || run->clock.is_anchored;
}

/* The stopped-time line has the better total and time to safepoint, and the row all else. */
static void merge_row(struct run *run, struct entry *stopped, const struct entry *row)
{
    struct safepoint_cells *cells = &stopped->safepoint;
    take_threads(cells, &row->safepoint);
    cells->operation = cells->operation ? cells->operation : row->safepoint.operation;
    cells->ttsp = cells->ttsp == ABSENT ? row->safepoint.ttsp : cells->ttsp;
    cells->cleanup = cells->cleanup == ABSENT ? row->safepoint.cleanup : cells->cleanup;
    cells->spin = row->safepoint.spin;
    cells->block = row->safepoint.block;
    cells->vmop = row->safepoint.vmop;
    cells->phase_resolution = MILLISECOND_NS;
    if (row->safepoint.is_time_approximate)
        return;
    if (!has_uptime(run)) {
        run->clock.origin += stopped->ts - row->ts;
    } else if (cells->is_time_approximate) {
        stopped->ts = row->ts;
        cells->is_time_approximate = false;
    }
}

static bool names_agree(const struct run *run, const struct entry *stopped, const struct entry *row)
{
    int64_t operation = stopped->safepoint.operation;
    return !operation || operation == row->safepoint.operation ||
           is_named(run, row->safepoint.operation, "no vm operation");
}

/* A row's clock starts first, so only its later phases are sure to lie within the total. */
static bool row_matches(const struct run *run, const struct entry *stopped, const struct entry *row)
{
    const struct safepoint_cells *cells = &row->safepoint;
    int64_t least = cells->spin + cells->block + MAX(cells->cleanup, 0) + cells->vmop;
    if ((stopped->dur >= 0 && stopped->dur + MILLISECOND_NS < least) ||
        !names_agree(run, stopped, row))
        return false;
    if (!has_uptime(run) || stopped->safepoint.is_time_approximate || cells->is_time_approximate)
        return true;
    int64_t step = (row->ts - run->clock.origin) >> FLOAT_STEP_SHIFT;
    int64_t lag = stopped->ts - row->ts;
    return lag >= -STAMP_TOLERANCE - step && lag <= LATE_STAMP_TOLERANCE + step + cells->ttsp;
}

/* Rows are printed in batches, so their lines may be far back. Both are in the same order. */
static bool pair_with_earlier_line(struct run *run, const struct entry *row)
{
    for (entry_number number = MAX(run->table.paired, run->written) + 1;
         run->table.has_stopped_lines && number <= run_last_number(run); number++) {
        struct entry *entry = run_entry(run, number);
        if (entry->type == ENTRY_SAFEPOINT && entry->safepoint.spin == ABSENT &&
            row_matches(run, entry, row)) {
            merge_row(run, entry, row);
            run->table.paired = number;
            return true;
        }
    }
    return false;
}

/* A batch is printed within the safepoint of its last row, just before that one's line. */
static bool pair_with_last_row(struct run *run, struct entry *stopped)
{
    struct entry *row = run_entry(run, run->table.last_row);
    if (!row || !names_agree(run, stopped, row))
        return false;
    merge_row(run, stopped, row);
    *row = *stopped;
    run->table.paired = run->table.last_row;
    return true;
}

/* Stamps in milliseconds make quick safepoints seem to overlap, or even to change places. */
static int64_t avoid_overlap(const struct run *run, int64_t start, int64_t since_last)
{
    if (!run->last_pause_ts || start >= run->last_pause_ts)
        return start;
    int64_t later = time_after(run->last_pause_ts, since_last);
    return later - start <= STAMP_TOLERANCE ? later : start;
}

static void place_by_end(struct run *run, struct entry *entry, const struct stamp *stamp)
{
    struct safepoint_cells *cells = &entry->safepoint;
    int64_t end = run_read_pause_clock(run, stamp);
    cells->is_time_approximate = end == ABSENT || !run->clock.has_own_stamps;
    if (end != ABSENT)
        entry->ts = avoid_overlap(run, end - MAX(entry->dur, 0), cells->since_last);
    else if (run->announced.gc_start != ABSENT)
        entry->ts = run->announced.gc_start - MAX(cells->ttsp, 0);
    else
        entry->ts = estimate_start(run, cells->since_last);
}

static void end_safepoint(struct run *run, const struct entry *entry)
{
    const struct safepoint_cells *cells = &entry->safepoint;
    if (!run->last_pause_ts && cells->since_last != ABSENT && !cells->is_time_approximate)
        run->previous_pause_ts = entry->ts - cells->since_last;
    run->last_pause_ts = run->clock.now = time_after(entry->ts, entry->dur);
    run->announced = (struct announced){0, ABSENT, ABSENT, ABSENT, ABSENT};
    run->open_gc.kind = LINE_NONE;
    run->last_gc = run->table.last_row = 0;
    run->has_pauses = true;
}

void run_add_safepoint(struct run *run, struct line *line)
{
    struct entry *entry = &line->entry;
    struct safepoint_cells *cells = &entry->safepoint;
    struct line *row = &run->table.held_row;
    cells->operation = line->text;
    if (line->kind == LINE_STOPPED) {
        cells->operation = run->announced.operation;
        cells->since_last = run->announced.since_last;
        cells->cleanup = run->announced.cleanup;
        run->table.has_stopped_lines = true;
    } else if (line != row && row->kind != LINE_NONE) {
        if (row->text == line->text && row->entry.dur == entry->dur) {
            take_threads(cells, &row->entry.safepoint);
            row->kind = LINE_NONE;
        }
        run_release_held_row(run);
    }
    place_by_end(run, entry, &line->stamp);
    attach_latest_timeout(run, entry);
    if (line->kind != LINE_STOPPED || !pair_with_last_row(run, entry))
        run_add_entry(run, entry);
    end_safepoint(run, entry);
}

void run_release_held_row(struct run *run)
{
    if (run->table.held_row.kind == LINE_NONE)
        return;
    run_add_safepoint(run, &run->table.held_row);
    run->table.held_row.kind = LINE_NONE;
}

static void place_row(struct run *run, struct line *line)
{
    struct table_state *table = &run->table;
    struct entry *row = &line->entry;
    if (line->kind == LINE_MILLISECOND_ROW) {
        run_read_clock(run, &line->stamp);
        row->ts = run_read_table_clock(run, line->figure);
    } else {
        row->ts = time_after(table->last_start == ABSENT ? run->clock.now : table->last_start,
                             line->figure);
        row->safepoint.is_time_approximate = true;
    }
    if (table->last_end != ABSENT)
        row->safepoint.since_last = MAX(row->ts - table->last_end, 0);
    table->last_start = row->ts;
    table->last_end = time_after(row->ts, row->dur);
}

void run_add_row(struct run *run, struct line *line)
{
    struct entry *row = &line->entry;
    run->has_pauses = true;
    run->table.row_count++;
    if (line->kind == LINE_NANOSECOND_ROW) {
        run->table.held_row = *line;
        return;
    }
    row->safepoint.operation = line->text;
    row->safepoint.is_shutdown = is_shutdown(run, line->text);
    place_row(run, line);
    run->table.last_row = 0;
    if (pair_with_earlier_line(run, row))
        return;
    run_add_entry(run, row);
    run->table.last_row = run_last_number(run);
    if (!run->table.has_stopped_lines)
        run->clock.now = MAX(run->clock.now, run->table.last_end);
}

/* With PrintSafepointStatisticsTimeout only slow safepoints have rows, so gaps say nothing. */
static void forget_gaps(struct run *run)
{
    for (unsigned i = 0; i < run->count; i++)
        if (is_row(&run->entries[i]))
            run->entries[i].safepoint.since_last = ABSENT;
}

static void begin_summary(struct run *run, const struct line *line)
{
    run_release_held_row(run);
    attach_timeouts_to_rows(run);
    run_read_clock(run, &line->stamp);
    struct entry *last_row = run_entry(run, run->table.last_row);
    if (last_row && is_named(run, last_row->safepoint.operation, "no vm operation"))
        last_row->safepoint.is_shutdown = true;
    struct entry summary = line->entry;
    summary.ts = MAX(run->clock.now, run->clock.last);
    summary.summary.operations = 0;
    for (unsigned i = 0; i < run->counts->len; i++) {
        struct entry count = {ENTRY_OPERATION_COUNT, summary.ts,
                              .count = g_array_index(run->counts, struct count_cells, i)};
        summary.summary.operations +=
            is_shutdown(run, count.count.operation) ? 0 : count.count.count;
        run_add_entry(run, &count);
    }
    if (summary.summary.operations > run->table.row_count)
        forget_gaps(run);
    run_add_entry(run, &summary);
    run->summary = run_last_number(run);
}

void run_add_summary(struct run *run, const struct line *line)
{
    if (!run->summary)
        begin_summary(run, line);
    struct entry *entry = run_entry(run, run->summary);
    if (!entry)
        return;
    const struct summary_cells *figures = &line->entry.summary;
    entry->summary.coalesced = MAX(entry->summary.coalesced, figures->coalesced);
    entry->summary.max_sync = MAX(entry->summary.max_sync, figures->max_sync);
    entry->summary.max_cleanup = MAX(entry->summary.max_cleanup, figures->max_cleanup);
    entry->summary.max_vmop = MAX(entry->summary.max_vmop, figures->max_vmop);
}

void run_end_safepoints(struct run *run)
{
    attach_timeouts_to_rows(run);
    for (unsigned i = 0; i + 1 < run->timeouts->len; i++) {
        const struct timeout *timeout = &g_array_index(run->timeouts, struct timeout, i);
        struct entry unanswered = {ENTRY_UNFINISHED, timeout->ts, .safepoint.since_last = ABSENT};
        unanswered.safepoint.late_threads = settle_timeout(run, timeout, timeout->ts);
        run_add_entry(run, &unanswered);
    }
    struct announced *announced = &run->announced;
    if (run->open_gc.kind != LINE_NONE) {
        g_autofree char *name =
            g_strconcat(text_set_get(run->texts, run->open_gc.text), " GC", NULL);
        announced->operation = text_set_add(run->texts, name, strlen(name));
        run_read_clock(run, &run->open_gc.stamp);
    }
    if (!run->has_pauses || run->summary || is_shutdown(run, announced->operation) ||
        (!announced->operation && announced->since_last == ABSENT && run->timeouts->len == 0))
        return;
    struct entry unfinished = {
        ENTRY_UNFINISHED, MAX(estimate_start(run, announced->since_last), run->clock.now),
        .safepoint = {.operation = announced->operation, .since_last = announced->since_last}};
    attach_latest_timeout(run, &unfinished);
    run_add_entry(run, &unfinished);
}
