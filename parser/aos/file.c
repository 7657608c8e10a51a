#include "parser/aos/file.h"

#include "parser/aos/ledger.h"

#include <inttypes.h>

/* A stamp from before 2001 counts from the machine's start, not from 1970. */
#define EARLIEST_WALL_TIME (1000000000 * SECOND_NS)

enum {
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
    struct aos_lines *lines; /* that are being taken */
    struct run run;
    uint64_t lines_before, line_number, unreadable_count, first_unreadable;
    GString *branch_method; /* the latest line of a RECORD_BRANCH_METHOD; empty if it is in doubt */
    uint64_t branch_constant; /* that method, or 0 if the batch does not have it yet */
    GString *sample_table;    /* the lines of the latest one, which replaces those before it */
};

struct aos_file *aos_file_new(const char *name)
{
    struct aos_file *file = g_new(struct aos_file, 1);
    *file = (struct aos_file){.name = g_strdup(name),
                              .base_name = g_path_get_basename(name),
                              .run.ledger = ledger_new(),
                              .branch_method = g_string_new(NULL),
                              .sample_table = g_string_new(NULL)};
    return file;
}

void aos_file_free(struct aos_file *file)
{
    g_free(file->name);
    g_free(file->base_name);
    ledger_free(file->run.ledger);
    g_string_free(file->branch_method, true);
    g_string_free(file->sample_table, true);
    g_free(file);
}

static void add_row(struct aos_file *file, const struct row *row)
{
    emitter_add(&file->lines->emitter, row, file->run.ts);
}

static void add_foreign_line(struct aos_file *file, enum record_type type, struct span line)
{
    struct emitter *emitter = &file->lines->emitter;
    struct row row = {.type = type};
    if (span_length(line) > QUOTED_LINE_BYTES)
        line.end = g_utf8_find_prev_char(line.at, line.at + QUOTED_LINE_BYTES + 1) ?: line.at;
    struct span name = {file->base_name, file->base_name + strlen(file->base_name)};
    row_cell(&row, SLOT_FILE)->constant = emitter_text(emitter, name);
    row_cell(&row, SLOT_LINE)->integer = (int64_t)file->line_number;
    row_cell(&row, SLOT_TEXT)->constant = emitter_text(emitter, line);
    if (type == RECORD_UNREADABLE && file->unreadable_count++ == 0)
        file->first_unreadable = file->line_number;
    add_row(file, &row);
}

static void take_message(struct aos_file *file, struct aos_line *line)
{
    struct run *run = &file->run;
    run->ts = line->ts;
    run->last_ts = MAX(run->last_ts, line->ts);
    run->has_stamp = true;
    run->options_left = line->is_banner ? MOST_OPTIONS : 0;
    if (line->row.type == RECORD_UNREADABLE) {
        add_foreign_line(file, RECORD_UNREADABLE, line->message);
        return;
    }
    int64_t ts = ledger_complete(run->ledger, &line->row, line->ts);
    run->first_ts = MIN(run->first_ts, ts);
    emitter_add(&file->lines->emitter, &line->row, ts);
}

static bool take_option(struct aos_file *file, struct span line)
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
    emitter_add_property(&file->lines->emitter, name, line);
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

static void set_branch_method(struct aos_file *file, struct span line)
{
    g_string_append_len(g_string_truncate(file->branch_method, 0), line.at,
                        (gssize)span_length(line));
    file->branch_constant = 0;
}

/* False if the method that the counters belong to is not known. */
static bool add_branch(struct aos_file *file, struct row *row)
{
    if (!file->branch_constant) {
        struct span heading = span_of_string(file->branch_method);
        struct method_name method;
        heading.at = memchr(heading.at, '<', span_length(heading));
        if (!heading.at || !method_take(&heading, &method))
            return false;
        file->branch_constant = emitter_method(&file->lines->emitter, &method);
    }
    row_cell(row, SLOT_METHOD)->constant = file->branch_constant;
    add_row(file, row);
    return true;
}

static void take_unstamped(struct aos_file *file, struct span line, struct row *row)
{
    if (row->type == RECORD_BRANCH_METHOD)
        set_branch_method(file, line);
    if (row->type == RECORD_UNREADABLE && !g_ascii_isspace(span_first(line)))
        set_branch_method(file, (struct span){line.at, line.at});
    if (row->type == RECORD_SAMPLE_TABLE)
        g_string_truncate(file->sample_table, 0);

    if (row->type == RECORD_SAMPLE_TABLE || row->type == RECORD_METHOD_SAMPLES) {
        keep_line(file->sample_table, line);
    } else if (row->type == RECORD_BRANCH || row->type == RECORD_SWITCH) {
        if (!add_branch(file, row))
            add_foreign_line(file, RECORD_UNREADABLE, line);
    } else if (!record_is_foreign(row->type)) {
        add_row(file, row);
    } else if (!is_bare_heading(line)) {
        add_foreign_line(file, row->type, line);
    }
}

static void take_line(struct aos_file *file, struct aos_line *line)
{
    file->line_number = file->lines_before + line->number;
    if (line->is_stamped && file->run.clock != CLOCK_NONE) {
        take_message(file, line);
        return;
    }
    if (line->is_stamped)
        aos_lines_read_unstamped(file->lines, line->text, &line->row);
    if (!take_option(file, line->text))
        take_unstamped(file, line->text, &line->row);
}

/* Returns the banner of another run, before which it stopped, or NULL. */
static const struct aos_line *take_lines(struct aos_file *file)
{
    for (size_t i = 0; i < file->lines->count; i++) {
        struct aos_line *line = &file->lines->lines[i];
        if (line->is_banner && file->run.has_stamp)
            return line;
        take_line(file, line);
    }
    return NULL;
}

/* Until a log's first stamp is in sight, the file has no clock. */
static void look_for_clock(struct run *run, const struct aos_lines *lines)
{
    for (size_t i = 0; run->clock == CLOCK_NONE && i < lines->count; i++) {
        const struct aos_line *line = &lines->lines[i];
        if (!aos_line_sets_clock(line))
            continue;
        run->clock = line->ts < EARLIEST_WALL_TIME ? CLOCK_UPTIME : CLOCK_WALL;
        run->first_ts = run->last_ts = run->ts = line->ts;
        run->has_chunk = false;
    }
}

static void end_file(struct aos_file *file, struct batch *batch)
{
    struct span table = span_of_string(file->sample_table);
    for (struct span line; line_take(&table, &line);) {
        struct row row;
        aos_lines_read_unstamped(file->lines, line, &row);
        add_row(file, &row);
    }
    if (file->unreadable_count > 0)
        g_ptr_array_add(batch->damage,
                        g_strdup_printf("%s: line %" PRIu64
                                        ": a record is cut short or has other text in it (%" PRIu64
                                        " in all); see `tine report unreadable-lines`",
                                        file->name, file->first_unreadable,
                                        file->unreadable_count));
}

/* Like a log with a banner, a run is no other's sequel, but joins a recording that it overlaps. */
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

struct span aos_file_take(struct aos_file *file, struct aos_lines *lines, bool is_last)
{
    struct batch *batch = lines->emitter.batch;
    file->lines = lines;
    file->branch_constant = 0;
    look_for_clock(&file->run, lines);
    const struct aos_line *banner = take_lines(file);
    struct span rest = {banner ? banner->text.at : lines->rest.at, lines->rest.end};
    file->lines_before += banner ? banner->number - 1 : lines->line_count;
    if (is_last && span_is_empty(rest))
        end_file(file, batch);
    describe_run(&file->run, batch);
    batch_flush(batch);
    if (banner) {
        ledger_free(file->run.ledger);
        file->run = (struct run){.ledger = ledger_new()};
    }
    return rest;
}
