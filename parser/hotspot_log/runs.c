#include "parser/hotspot_log/runs.h"

#include "parser/hotspot_log/run.h"

#include <inttypes.h>
#include <xxhash.h>

/* Stamps of one run never go back by this much, nor does its date drift so far from its uptime. */
#define RESTART_TOLERANCE (100 * MILLISECOND_NS)

enum {
    /* The runs share this many entries, and each keeps some for later lines to add to. */
    BATCH_ENTRIES = 8192,
    KEPT_ENTRIES = 1024,
    MOST_OPEN_RUNS = 128,
    MOST_QUOTED_LINES = 10000
};

/* A run, and what tells its lines from those of others. */
struct author {
    struct run run;
    uint32_t service;
    int64_t pid, writer;
    int64_t last_uptime, last_row_uptime;
    uint32_t next_version; /* from a banner that may start a run, or only a rotated file */
    bool follows_rotation, is_ended;
    bool has_clean_lines; /* so that text before a stamp is not just an unknown wrapper's */
    unsigned due;         /* how many of its entries the next batch reaches to */
    unsigned serial;      /* in order of their first lines */
    unsigned chunk;       /* its place among the file's chunks, from 1; 0 before its first batch */
};

struct runs {
    const struct text_file *file;
    GPtrArray *layouts;
    struct text_set texts;
    GArray *text_ids; /* uint32_t: for each text of the current piece */
    GPtrArray *open;  /* struct author, the latest to be written to last */
    GQueue ready;     /* those that have a batch to write; it owns the ended ones */
    unsigned author_count, chunk_count;
    uint64_t series;
    uint64_t lines_before, unreadable_count, first_unreadable;
};

/* The same for gc.log, gc.log.3, gc.log.0.current and gc.log.1.gz. */
static uint64_t series_of(const char *file_name)
{
    g_autofree char *name = g_path_get_basename(file_name);
    for (char *dot; (dot = strrchr(name, '.')) && dot > name; *dot = '\0')
        if (strcmp(dot, ".log") == 0)
            break;
    return XXH3_64bits(name, strlen(name)) | 1;
}

struct runs *runs_new(const struct text_file *file)
{
    struct runs *runs = g_new(struct runs, 1);
    *runs = (struct runs){.file = file,
                          .layouts = entry_layouts(),
                          .text_ids = g_array_new(false, true, sizeof(uint32_t)),
                          .open = g_ptr_array_new(),
                          .series = series_of(file->source->name)};
    text_set_init(&runs->texts);
    return runs;
}

static void author_free(struct author *author)
{
    run_clear(&author->run);
    g_free(author);
}

void runs_free(struct runs *runs)
{
    for (struct author *author; (author = g_queue_pop_head(&runs->ready));)
        if (author->is_ended)
            author_free(author);
    g_ptr_array_set_free_func(runs->open, (GDestroyNotify)author_free);
    g_ptr_array_unref(runs->open);
    g_array_unref(runs->text_ids);
    text_set_clear(&runs->texts);
    g_ptr_array_unref(runs->layouts);
    g_free(runs);
}

static void make_ready(struct runs *runs, struct author *author, unsigned due)
{
    author->due = due;
    g_queue_push_tail(&runs->ready, author);
}

static void end_author(struct runs *runs, unsigned place)
{
    struct author *author = g_ptr_array_remove_index(runs->open, place);
    run_end(&author->run);
    author->is_ended = true;
    if (author->run.count > 0)
        make_ready(runs, author, author->run.count);
    else
        author_free(author);
}

static struct author *begin_author(struct runs *runs, const struct stamp *stamp)
{
    if (runs->open->len == MOST_OPEN_RUNS)
        end_author(runs, 0);
    struct author *author = g_new(struct author, 1);
    *author = (struct author){.service = stamp->service,
                              .pid = ABSENT,
                              .writer = ABSENT,
                              .last_uptime = ABSENT,
                              .last_row_uptime = ABSENT,
                              .serial = runs->author_count++};
    run_init(&author->run, &runs->texts);
    g_ptr_array_add(runs->open, author);
    return author;
}

/* One thread logs all safepoints, so on their lines a lone id tells runs apart whichever it is. */
static bool is_by_vm_thread(const struct line *line)
{
    return line->kind == LINE_SAFEPOINT || line->kind == LINE_STOPPED ||
           line->kind == LINE_NANOSECOND_ROW;
}

static bool could_own(const struct author *author, const struct line *line)
{
    const struct stamp *stamp = &line->stamp;
    if (author->service != stamp->service)
        return false;
    if (stamp->pid != ABSENT)
        return author->pid == ABSENT || author->pid == stamp->pid;
    return stamp->writer == ABSENT || author->writer == ABSENT || author->writer == stamp->writer ||
           !is_by_vm_thread(line);
}

static bool has_id(const struct author *author, const struct stamp *stamp)
{
    return stamp->pid != ABSENT ? author->pid == stamp->pid
                                : stamp->writer == ABSENT || author->writer == stamp->writer;
}

/* The open run with the line's id, or else the latest that could own it. It becomes the latest. */
static struct author *find_author(struct runs *runs, const struct line *line)
{
    GPtrArray *open = runs->open;
    unsigned found = open->len;
    for (unsigned i = open->len; i-- > 0;) {
        if (!could_own(open->pdata[i], line))
            continue;
        bool is_exact = has_id(open->pdata[i], &line->stamp);
        found = is_exact || found == open->len ? i : found;
        if (is_exact)
            break;
    }
    if (found == open->len)
        return begin_author(runs, &line->stamp);
    if (found + 1 < open->len)
        g_ptr_array_add(open, g_ptr_array_remove_index(open, found));
    return open->pdata[open->len - 1];
}

static bool is_timed_in_order(const struct line *line)
{
    return line_is_pause(line) || line->kind == LINE_APPLICATION_TIME ||
           line->kind == LINE_ENTERING;
}

/* Batched rows go back in time, so they are compared only with each other. */
static int64_t *last_uptime_for(struct author *author, const struct line *line)
{
    return line->kind == LINE_MILLISECOND_ROW ? &author->last_row_uptime : &author->last_uptime;
}

static int64_t uptime_of(const struct line *line)
{
    return line->kind == LINE_MILLISECOND_ROW ? line->figure : line->stamp.uptime;
}

/* "batch 7" and "0.131" make "batch 70.131". The first time that keeps the order is real. */
static void drop_foreign_digits(struct author *author, struct line *line)
{
    int64_t *uptime = line->kind == LINE_MILLISECOND_ROW ? &line->figure : &line->stamp.uptime;
    int64_t least = *last_uptime_for(author, line);
    if (least == ABSENT && author->run.clock.kind == CLOCK_UPTIME)
        least = author->run.clock.first;
    for (int64_t limit = 10 * SECOND_NS; least != ABSENT && limit <= *uptime; limit *= 10) {
        if (*uptime % limit >= least - RESTART_TOLERANCE) {
            *uptime %= limit;
            return;
        }
    }
}

static bool starts_new_run(struct author *author, const struct line *line)
{
    const struct run *run = &author->run;
    if (!run->has_pauses)
        return false;
    if (line->kind == LINE_BANNER || (run->summary && line_is_pause(line)))
        return true;
    if (!is_timed_in_order(line))
        return false;
    int64_t uptime = uptime_of(line);
    int64_t last_uptime = *last_uptime_for(author, line);
    if (uptime == ABSENT)
        return author->next_version && !author->follows_rotation && last_uptime == ABSENT;
    if (uptime < last_uptime - (author->next_version ? 0 : RESTART_TOLERANCE))
        return true;
    if (line->stamp.wall == ABSENT || line->stamp.uptime == ABSENT || !run->clock.is_anchored)
        return false;
    /* A JVM that started after this one's last line. */
    int64_t origin = line->stamp.wall - line->stamp.uptime;
    return origin > run->clock.origin + RESTART_TOLERANCE && origin >= run->clock.now;
}

static struct author *restart(struct runs *runs, const struct line *line)
{
    const struct author *old = runs->open->pdata[runs->open->len - 1];
    uint32_t version = old->next_version;
    bool has_banner = version && !old->follows_rotation;
    end_author(runs, runs->open->len - 1);
    struct author *author = begin_author(runs, &line->stamp);
    author->run.version = version;
    author->run.has_banner = has_banner;
    return author;
}

/* Notes what the line says of whose lines come next. False if that is all it says. */
static bool note_identity(struct author *author, const struct line *line)
{
    if (line->stamp.pid != ABSENT)
        author->pid = line->stamp.pid;
    if (is_by_vm_thread(line))
        author->writer = line->stamp.writer;
    if (is_timed_in_order(line)) {
        if (uptime_of(line) != ABSENT)
            *last_uptime_for(author, line) = uptime_of(line);
        author->has_clean_lines |= !line->stamp.follows_text;
        author->next_version = 0;
        author->follows_rotation = false;
    }
    author->follows_rotation |= line->kind == LINE_ROTATION;
    if (line->kind != LINE_RELEASE)
        return true;
    if (author->run.has_pauses)
        author->next_version = line->text;
    else
        author->run.has_banner |= !author->follows_rotation;
    return !author->run.has_pauses;
}

static uint32_t keep_text(struct runs *runs, const struct piece_lines *piece, uint32_t id)
{
    uint32_t *kept = &g_array_index(runs->text_ids, uint32_t, id);
    if (id && !*kept) {
        const char *text = text_set_get(&piece->texts, id);
        *kept = text_set_add(&runs->texts, text, strlen(text));
    }
    return *kept;
}

static void describe_unreadable(struct runs *runs, struct line *line)
{
    uint64_t number = runs->lines_before + line->number + 1;
    if (runs->unreadable_count++ == 0)
        runs->first_unreadable = number;
    g_autofree char *name = g_path_get_basename(runs->file->source->name);
    line->entry = (struct entry){ENTRY_UNREADABLE,
                                 .unreadable = {text_set_add(&runs->texts, name, strlen(name)),
                                                (int64_t)number, line->detail, line->text}};
}

static void add_line(struct runs *runs, const struct piece_lines *piece, struct line *line)
{
    bool is_quoted = line->kind != LINE_UNREADABLE || runs->unreadable_count < MOST_QUOTED_LINES;
    line->text = is_quoted ? keep_text(runs, piece, line->text) : 0;
    line->detail = keep_text(runs, piece, line->detail);
    line->stamp.service = keep_text(runs, piece, line->stamp.service);
    if (line->kind == LINE_UNREADABLE)
        describe_unreadable(runs, line);
    struct author *author = find_author(runs, line);
    if (line->stamp.follows_text && author->has_clean_lines)
        drop_foreign_digits(author, line);
    if (starts_new_run(author, line))
        author = restart(runs, line);
    if (note_identity(author, line))
        run_add_line(&author->run, line);
    unsigned beyond = author->run.count - MIN(author->run.count, KEPT_ENTRIES);
    if (beyond >= KEPT_ENTRIES && beyond * runs->open->len >= BATCH_ENTRIES)
        make_ready(runs, author, beyond);
}

void runs_add_lines(struct runs *runs, struct piece_lines *piece, size_t *next)
{
    if (*next == 0)
        g_array_set_size(g_array_set_size(runs->text_ids, 0), piece->texts.by_id->len);
    while (*next < piece->count && runs->ready.length == 0)
        add_line(runs, piece, &piece->lines[(*next)++]);
    if (*next == piece->count) {
        runs->lines_before += piece->line_count;
        piece->line_count = 0;
    }
}

static int compare_first_lines(gconstpointer left, gconstpointer right)
{
    unsigned one = (*(struct author *const *)left)->serial;
    unsigned other = (*(struct author *const *)right)->serial;
    return (one > other) - (one < other);
}

void runs_catch_up(struct runs *runs, bool is_quiet)
{
    for (unsigned i = 0; i < runs->open->len; i++) {
        struct author *author = runs->open->pdata[i];
        if (is_quiet)
            run_release_held_row(&author->run);
        unsigned due = is_quiet ? author->run.count : run_count_settled(&author->run);
        if (due > author->run.shown)
            make_ready(runs, author, due);
    }
}

void runs_end(struct runs *runs, struct batch *batch)
{
    g_ptr_array_sort(runs->open, compare_first_lines);
    while (runs->open->len > 0)
        end_author(runs, 0);
    if (runs->unreadable_count == 0)
        return;
    g_autofree char *others =
        g_strdup_printf(", nor can %" PRIu64 " more", runs->unreadable_count - 1);
    g_ptr_array_add(batch->damage, g_strdup_printf("%s: line %" PRIu64
                                                   ": it looks like a record but cannot be read%s; "
                                                   "see `tine report unreadable-lines`",
                                                   runs->file->source->name, runs->first_unreadable,
                                                   runs->unreadable_count > 1 ? others : ""));
    runs->unreadable_count = 0;
}

static void describe_run(const struct runs *runs, const struct author *author, struct batch *batch)
{
    const struct run *run = &author->run;
    const char *version = text_set_get(&runs->texts, run->version);
    batch->chunk = (struct chunk_header){
        .start_ts = CLAMP(run->clock.first, TS_LEAST, TS_GREATEST),
        .end_ts = CLAMP(run->clock.last, TS_LEAST, TS_GREATEST),
        .zone_offset = run->clock.zone_offset,
        .clock = run->clock.kind,
        .jvm = {.pid = MAX(author->pid, 0),
                .start_ts = run->clock.start,
                .version = g_strdup(version),
                .name = g_strdup(text_set_get(&runs->texts, author->service)),
                .log = {runs->series, run->previous_pause_ts, run->last_pause_ts, run->has_banner}},
        .producer = g_strjoin(" ", "HotSpot", version, NULL)};
    if (run->collector)
        batch_add_property(batch, "collector", text_set_get(&runs->texts, run->collector));
    if (run->has_dropped_lines)
        batch_add_property(batch, "lines dropped",
                           "asynchronous logging lost lines; raise -XX:AsyncLogBufferSize");
}

bool runs_write(struct runs *runs, struct batch *batch)
{
    struct author *author = g_queue_pop_head(&runs->ready);
    if (!author)
        return false;
    struct run *run = &author->run;
    batch->starts_chunk = !author->chunk;
    if (batch->starts_chunk) {
        author->chunk = ++runs->chunk_count;
        batch->print = text_file_print(runs->file, run_hash_first_times(run));
    }
    batch->chunks_back = runs->chunk_count - author->chunk;
    describe_run(runs, author, batch);
    batch_set_layouts(batch, runs->layouts);
    unsigned shown = MAX(author->due, run->shown);
    entries_write(run->entries + run->shown, shown - run->shown, &runs->texts, runs->file->mask,
                  batch);
    run_note_shown(run, shown, KEPT_ENTRIES);
    if (author->is_ended)
        author_free(author);
    return true;
}
