#include "parser/aos/file.h"

#include "parser/aos/emitter.h"
#include "parser/aos/grammar.h"
#include "parser/aos/ledger.h"

#include <inttypes.h>

#define BANNER "Logging enabled"

/* A stamp from before 2001 counts from the machine's start, not from 1970. */
#define EARLIEST_WALL_TIME (1000000000 * SECOND_NS)

enum {
    QUOTED_LINE_BYTES = 400,
    MOST_OPTIONS = 500
};

/* One life of the VM. Files may be joined end to end. */
struct run {
    struct ledger *ledger;
    enum clock clock;
    int64_t first_ts, last_ts;
    int64_t ts; /* of the latest stamp, which lines without one share */
    bool has_chunk, has_stamp;
    unsigned options_left; /* while the list of options lasts */
};

struct aos_file {
    char *name, *base_name;
    const struct type_mask *mask;
    struct grammar *grammar;
    GPtrArray *layouts;
    struct emitter emitter;
    struct run run;
    uint64_t line_number, unreadable_count, first_unreadable;
    GString *branch_method; /* the latest line of a RECORD_BRANCH_METHOD; empty if it is in doubt */
    GString *sample_table;  /* the lines of the latest one, which replaces those before it */
};

struct aos_file *aos_file_new(const char *name, const struct type_mask *mask)
{
    struct aos_file *file = g_atomic_rc_box_new(struct aos_file);
    *file = (struct aos_file){.name = g_strdup(name),
                              .base_name = g_path_get_basename(name),
                              .mask = mask,
                              .grammar = grammar_new(),
                              .layouts = record_layouts(),
                              .run.ledger = ledger_new(),
                              .branch_method = g_string_new(NULL),
                              .sample_table = g_string_new(NULL)};
    return file;
}

struct aos_file *aos_file_ref(struct aos_file *file)
{
    return g_atomic_rc_box_acquire(file);
}

static void file_clear(struct aos_file *file)
{
    g_free(file->name);
    g_free(file->base_name);
    grammar_free(file->grammar);
    g_ptr_array_unref(file->layouts);
    ledger_free(file->run.ledger);
    g_string_free(file->branch_method, true);
    g_string_free(file->sample_table, true);
}

void aos_file_unref(struct aos_file *file)
{
    g_atomic_rc_box_release_full(file, (GDestroyNotify)file_clear);
}

static void add_foreign_line(struct aos_file *file, enum record_type type, struct span line)
{
    struct record record;
    record.type = type;
    record.filled = 0;
    if (span_length(line) > QUOTED_LINE_BYTES)
        line.end = g_utf8_find_prev_char(line.at, line.at + QUOTED_LINE_BYTES + 1);
    record_fill(&record, SLOT_TEXT)->text = (struct span){line.at, line.end ? line.end : line.at};
    record_fill(&record, SLOT_LINE)->integer = (int64_t)file->line_number;
    record_fill(&record, SLOT_FILE)->text =
        (struct span){file->base_name, file->base_name + strlen(file->base_name)};
    if (type == RECORD_UNREADABLE && file->unreadable_count++ == 0)
        file->first_unreadable = file->line_number;
    emitter_add(&file->emitter, &record, file->run.ts);
}

static void read_message(struct aos_file *file, struct stamp stamp, struct span message,
                         struct span *text)
{
    struct run *run = &file->run;
    struct record record;
    run->ts = stamp.ts;
    run->last_ts = MAX(run->last_ts, stamp.ts);
    run->has_stamp = true;
    run->options_left = span_equals(message, BANNER) ? MOST_OPTIONS : 0;
    grammar_read_message(file->grammar, message, &record);
    if (record.type == RECORD_UNREADABLE) {
        add_foreign_line(file, RECORD_UNREADABLE, message);
        return;
    }
    if (record.type == RECORD_RATE_UPDATE)
        file->line_number += grammar_take_rates(file->grammar, text, &record);
    record_fill(&record, SLOT_CLOCK)->integer = stamp.clock;
    int64_t ts = ledger_complete(run->ledger, &record, stamp.ts);
    run->first_ts = MIN(run->first_ts, ts);
    emitter_add(&file->emitter, &record, ts);
}

static bool read_option(struct aos_file *file, struct span line)
{
    struct span name;
    if (file->run.options_left == 0 || !g_ascii_isspace(span_first(line)) ||
        !span_take_until(&line, '=', &name))
        return false;
    while (g_ascii_isspace(span_first(name)))
        name.at++;
    span_drop_spaces(&name);
    span_take_spaces(&line);
    file->run.options_left--;
    emitter_add_property(&file->emitter, name, line);
    return true;
}

static bool is_bare_heading(struct span line)
{
    span_take_spaces(&line);
    return span_equals(line, "Partial Call Graph") || span_equals(line, "Opt Levels Chosen:") ||
           span_equals(line, "Timer Interrupt and Listener Stats");
}

static void keep_line(GString *lines, struct span line)
{
    g_string_append_c(g_string_append_len(lines, line.at, (gssize)span_length(line)), '\n');
}

/* False if the method that the counters belong to is not known. */
static bool add_branch(struct aos_file *file, struct record *record)
{
    struct span heading = span_of_string(file->branch_method);
    heading.at = memchr(heading.at, '<', span_length(heading));
    if (!heading.at || !method_take(&heading, &record_fill(record, SLOT_METHOD)->method))
        return false;
    emitter_add(&file->emitter, record, file->run.ts);
    return true;
}

static void read_unstamped(struct aos_file *file, struct span line)
{
    struct record record;
    grammar_read_line(file->grammar, line, &record);
    if (record.type == RECORD_BRANCH_METHOD ||
        (record.type == RECORD_UNREADABLE && !g_ascii_isspace(span_first(line))))
        g_string_truncate(file->branch_method, 0);
    if (record.type == RECORD_BRANCH_METHOD)
        keep_line(file->branch_method, line);
    if (record.type == RECORD_SAMPLE_TABLE)
        g_string_truncate(file->sample_table, 0);
    switch (record.type) {
    case RECORD_SAMPLE_TABLE:
    case RECORD_METHOD_SAMPLES:
        keep_line(file->sample_table, line);
        break;
    case RECORD_BRANCH:
    case RECORD_SWITCH:
        if (!add_branch(file, &record))
            add_foreign_line(file, RECORD_UNREADABLE, line);
        break;
    case RECORD_PROGRAM_TEXT:
    case RECORD_UNREADABLE:
        if (!is_bare_heading(line))
            add_foreign_line(file, record.type, line);
        break;
    default:
        emitter_add(&file->emitter, &record, file->run.ts);
    }
}

/* False if it stopped before the start of another run. */
static bool read_lines(struct aos_file *file, struct span *text)
{
    for (struct span line; line_take(text, &line);) {
        struct span message = line;
        struct stamp stamp;
        bool is_stamped = file->run.clock != CLOCK_NONE && stamp_take(&message, &stamp);
        if (is_stamped && file->run.has_stamp && span_equals(message, BANNER)) {
            text->at = line.at;
            return false;
        }
        file->line_number++;
        if (is_stamped)
            read_message(file, stamp, message, text);
        else if (!span_is_empty(line) && !read_option(file, line))
            read_unstamped(file, line);
    }
    return true;
}

static bool is_telling_message(const struct grammar *grammar, struct span line, struct stamp *stamp)
{
    struct record record;
    if (!stamp_take(&line, stamp))
        return false;
    grammar_read_message(grammar, line, &record);
    return span_equals(line, BANNER) ||
           (record.type != RECORD_MESSAGE && record.type != RECORD_UNREADABLE);
}

/* Until a log's first stamp is in sight, the file has no clock. */
static void look_for_clock(struct aos_file *file, struct span text)
{
    struct run *run = &file->run;
    struct stamp stamp;
    for (struct span line; run->clock == CLOCK_NONE && line_take(&text, &line);) {
        if (!is_telling_message(file->grammar, line, &stamp))
            continue;
        run->clock = stamp.ts < EARLIEST_WALL_TIME ? CLOCK_UPTIME : CLOCK_WALL;
        run->first_ts = run->last_ts = run->ts = stamp.ts;
        run->has_chunk = false;
    }
}

static void end_file(struct aos_file *file, struct batch *batch)
{
    struct record record;
    struct span table = span_of_string(file->sample_table);
    for (struct span line; line_take(&table, &line);) {
        grammar_read_line(file->grammar, line, &record);
        emitter_add(&file->emitter, &record, file->run.ts);
    }
    if (file->unreadable_count > 0)
        g_ptr_array_add(batch->damage,
                        g_strdup_printf("%s: line %" PRIu64
                                        ": a record is cut short or has other text in it (%" PRIu64
                                        " in all); see `tine report unreadable-lines`",
                                        file->name, file->first_unreadable,
                                        file->unreadable_count));
}

/* As a log with a banner, a run is no other log's sequel, but joins a recording that it overlaps.
 */
static void describe_run(struct run *run, struct batch *batch)
{
    batch->starts_chunk = !run->has_chunk;
    batch->chunk = (struct chunk_header){
        .start_ts = run->first_ts,
        .end_ts = run->last_ts,
        .clock = run->clock,
        .jvm.log = {.series = 1, .has_banner = true, .is_supplement = run->clock == CLOCK_NONE},
        .producer = g_strdup("Jikes RVM")};
    run->has_chunk = true;
}

void aos_file_read(struct aos_file *file, struct span *text, bool is_last, struct batch *batch)
{
    batch_set_layouts(batch, file->layouts);
    file->emitter = emitter_open(batch, file->mask);
    look_for_clock(file, *text);
    bool is_same_run = read_lines(file, text);
    if (is_same_run && is_last)
        end_file(file, batch);
    describe_run(&file->run, batch);
    emitter_close(&file->emitter);
    if (!is_same_run) {
        ledger_free(file->run.ledger);
        file->run = (struct run){.ledger = ledger_new()};
    }
}

bool aos_text_has_record(struct span text, size_t line_count)
{
    g_autoptr(Grammar) grammar = grammar_new();
    struct record record;
    struct stamp stamp;
    for (struct span line; line_count-- > 0 && line_take(&text, &line);) {
        if (is_telling_message(grammar, line, &stamp))
            return true;
        grammar_read_line(grammar, line, &record);
        if (record.type == RECORD_STATISTIC
                ? span_starts(line, "\tTotal number of clock ticks")
                : record.type != RECORD_PROGRAM_TEXT && record.type != RECORD_UNREADABLE)
            return true;
    }
    return false;
}
