#include "parser/hotspot_log/run.h"

#include <xxhash.h>

enum {
    FIRST_ENTRIES = 64,
    HASHED_ENTRIES = 16,
    MOST_OPERATIONS = 256
};

void run_init(struct run *run, struct text_set *texts)
{
    *run = (struct run){
        .texts = texts,
        .entries = g_new(struct entry, FIRST_ENTRIES),
        .capacity = FIRST_ENTRIES,
        .clock = {.first = INT64_MAX, .last = INT64_MIN},
        .announced = {.since_last = ABSENT, .cleanup = ABSENT, .start = ABSENT, .gc_start = ABSENT},
        .table = {.last_start = ABSENT, .last_end = ABSENT},
        .timeouts = g_array_new(false, false, sizeof(struct timeout)),
        .counts = g_array_new(false, false, sizeof(struct count_cells)),
        .cycle_id = ABSENT,
        .before_gc = text_set_add(texts, "Before GC", strlen("Before GC")),
        .after_gc = text_set_add(texts, "After GC", strlen("After GC")),
    };
}

void run_clear(struct run *run)
{
    g_free(run->entries);
    g_array_unref(run->timeouts);
    g_array_unref(run->counts);
}

struct entry *run_add_entry(struct run *run, const struct entry *entry)
{
    if (run->count == run->capacity)
        run->entries = g_renew(struct entry, run->entries, run->capacity *= 2);
    run_reach(run, entry->ts);
    run_reach(run, time_after(entry->ts, entry->dur));
    run->entries[run->count] = *entry;
    return &run->entries[run->count++];
}

static entry_number earlier(entry_number one, entry_number other)
{
    return other ? MIN(one, other) : one;
}

unsigned run_count_settled(const struct run *run)
{
    if (run->clock.kind == CLOCK_NONE)
        return 0;
    entry_number first = earlier(run_last_number(run) + 1, run->table.last_row);
    first = earlier(first, run->summary);
    if (run->awaits_heap)
        first = earlier(first, run->last_gc);
    if (run->timeouts->len > 0)
        first = earlier(first, g_array_index(run->timeouts, struct timeout, 0).first_thread);
    if (run->table.has_stopped_lines && run->table.last_start != ABSENT)
        first = earlier(first, run->table.paired + 1);
    return (unsigned)(MAX(first - 1, run->written) - run->written);
}

uint64_t run_hash_first_times(const struct run *run)
{
    int64_t times[HASHED_ENTRIES][2] = {{0}};
    for (unsigned i = 0; i < MIN(run->count, HASHED_ENTRIES); i++) {
        times[i][0] = run->entries[i].ts;
        times[i][1] = run->entries[i].dur;
    }
    return XXH3_64bits(times, sizeof times);
}

void run_note_shown(struct run *run, unsigned shown, unsigned kept)
{
    unsigned count = MIN(shown, run->count - MIN(run->count, kept));
    run->shown = shown - count;
    run->count -= count;
    run->written += count;
    memmove(run->entries, run->entries + count, run->count * sizeof *run->entries);
    run->clock.is_fixed = true;
}

static void add_heap(struct run *run, const struct gc_pause_cells *gc, int64_t start, int64_t end)
{
    if (gc->heap.before == ABSENT)
        return;
    struct entry entry = {ENTRY_HEAP, start, .heap = {run->before_gc, gc->gc_id, gc->heap.before}};
    run_add_entry(run, &entry);
    entry.ts = end;
    entry.heap = (struct heap_cells){run->after_gc, gc->gc_id, gc->heap.after};
    run_add_entry(run, &entry);
}

static void add_gc_pause(struct run *run, struct line *line)
{
    struct entry *entry = &line->entry;
    int64_t ts = run_read_pause_clock(run, &line->stamp);
    entry->gc.name = line->text;
    entry->gc.cause = line->detail;
    entry->gc.is_time_approximate = ts == ABSENT;
    if (ts == ABSENT) {
        entry->ts = time_after(run->clock.now,
                               run->announced.start == ABSENT ? run->announced.since_last : 0);
    } else {
        entry->ts = line->kind == LINE_GC_PAUSE ? ts - entry->dur : ts;
        if (run->announced.gc_start == ABSENT)
            run->announced.gc_start = entry->ts;
    }
    if (entry->gc.gc_id != run->cycle_id)
        run->cycle_start = entry->ts;
    run->cycle_id = entry->gc.gc_id;
    run->has_pauses = true;
    run_add_entry(run, entry);
    run->last_gc = run_last_number(run);
    run->awaits_heap = line->kind != LINE_GC_PAUSE && entry->gc.heap.before == ABSENT;
    add_heap(run, &entry->gc, entry->ts, time_after(entry->ts, entry->dur));
}

static void open_gc_pause(struct run *run, struct line *line)
{
    run->open_gc = *line;
    if (line->figure > 0)
        return;
    run->open_gc.kind = LINE_NONE;
    add_gc_pause(run, line);
}

static void close_gc_pause(struct run *run, const struct line *line)
{
    struct line *open = &run->open_gc;
    if (open->kind == LINE_NONE)
        return;
    open->figure -= line->figure;
    if (open->figure > 0) {
        open->figure += line->reopened;
        return;
    }
    open->entry = line->entry;
    if (open->figure == 0 && open->entry.dur != ABSENT)
        add_gc_pause(run, open);
    open->kind = LINE_NONE;
}

static void add_gc_heap(struct run *run, const struct line *line)
{
    struct entry *entry = run_entry(run, run->last_gc);
    if (!entry || entry->gc.heap.before != ABSENT)
        return;
    entry->gc.heap = line->entry.gc.heap;
    run->awaits_heap = false;
    struct entry pause = *entry;
    add_heap(run, &pause.gc, pause.ts, time_after(pause.ts, pause.dur));
}

static void add_gc_cycle(struct run *run, const struct line *line)
{
    const struct entry *cycle = &line->entry;
    run_read_pause_clock(run, &line->stamp);
    int64_t end = run->clock.now;
    int64_t start = cycle->gc.gc_id == run->cycle_id ? run->cycle_start : end;
    add_heap(run, &cycle->gc, cycle->dur == ABSENT ? start : end - cycle->dur, end);
    run->has_pauses = true;
}

static void add_banner(struct run *run, const struct line *line)
{
    int64_t ts = run_read_clock(run, &line->stamp);
    if (run->clock.kind == CLOCK_WALL && !run->clock.start && ts != ABSENT)
        run->clock.start = ts;
    run->collector = line->text;
    run->has_banner = true;
}

static void add_unreadable(struct run *run, struct line *line)
{
    line->entry.ts = run->clock.now;
    run_add_entry(run, &line->entry);
}

static void add_announcement(struct run *run, const struct line *line)
{
    int64_t ts = run_read_clock(run, &line->stamp);
    if (line->kind == LINE_APPLICATION_TIME) {
        run->announced.since_last = line->figure;
        run->announced.start = ts;
    } else if (line->kind == LINE_ENTERING) {
        run->announced.operation = line->text;
    } else {
        run->announced.cleanup = line->figure;
    }
}

static void add_count(struct run *run, const struct line *line)
{
    struct count_cells count = {line->text, line->figure};
    if (run->counts->len == MOST_OPERATIONS)
        g_array_remove_index(run->counts, 0);
    g_array_append_val(run->counts, count);
}

static void dispatch(struct run *run, struct line *line)
{
    switch (line->kind) {
    case LINE_SAFEPOINT:
    case LINE_STOPPED:
        run_add_safepoint(run, line);
        break;
    case LINE_NANOSECOND_ROW:
    case LINE_MILLISECOND_ROW:
    case LINE_UNSTAMPED_ROW:
        run_add_row(run, line);
        break;
    case LINE_GC_PAUSE:
        add_gc_pause(run, line);
        break;
    case LINE_GC_OPENING:
        open_gc_pause(run, line);
        break;
    case LINE_GC_CLOSING:
        close_gc_pause(run, line);
        break;
    case LINE_GC_HEAP:
        add_gc_heap(run, line);
        break;
    case LINE_GC_CYCLE:
        add_gc_cycle(run, line);
        break;
    case LINE_APPLICATION_TIME:
    case LINE_ENTERING:
    case LINE_CLEANUP:
        add_announcement(run, line);
        break;
    case LINE_TIMEOUT:
        run_add_timeout(run, line);
        break;
    case LINE_LATE_THREAD:
        run_add_late_thread(run, line);
        break;
    case LINE_OPERATION_COUNT:
        add_count(run, line);
        break;
    case LINE_SUMMARY:
        run_add_summary(run, line);
        break;
    case LINE_BANNER:
        add_banner(run, line);
        break;
    case LINE_RELEASE:
    case LINE_VERSION:
        run->version = line->text;
        break;
    case LINE_DROPPED:
        run->has_dropped_lines = true;
        break;
    case LINE_UNREADABLE:
        add_unreadable(run, line);
        break;
    case LINE_ROTATION:
    case LINE_NONE:
        break;
    }
}

void run_add_line(struct run *run, struct line *line)
{
    if (line_is_pause(line) && line->kind != LINE_SAFEPOINT)
        run_release_held_row(run);
    dispatch(run, line);
    if (run->counts->len > 0 && line->kind != LINE_OPERATION_COUNT)
        g_array_set_size(run->counts, 0);
}

void run_end(struct run *run)
{
    run_release_held_row(run);
    run_end_safepoints(run);
}
