/* Pieces of the file are read into lines side by side, and the lines then taken in order. */
#include "parser/hotspot_log/reader.h"

#include "parser/hotspot_log/runs.h"

struct log_reader {
    struct reader reader;
    struct runs *runs;
    struct piece piece; /* the latest to be cut */
};

struct log_task {
    struct task task;
    struct source *source;
    struct runs *runs;
    struct piece piece;
    struct piece_lines lines;
    size_t next_line;
};

static bool has_record(const struct source *source, const struct piece *piece)
{
    struct piece_lines lines;
    bool is_found = false;
    piece_read(source, piece, &lines);
    for (const struct line *line = lines.lines; line < lines.lines + lines.count && !is_found;
         line++)
        is_found = (line_is_pause(line) && line->entry.dur != ABSENT) ||
                   line->kind == LINE_LATE_THREAD || line->kind == LINE_GC_CYCLE ||
                   (line->kind == LINE_GC_CLOSING && line->entry.dur != ABSENT);
    piece_lines_clear(&lines);
    return is_found;
}

/* The first record may follow any amount of an application's output. */
static bool search(struct source *source)
{
    return piece_search(source, piece_may_cut_log, has_record);
}

static void decode(struct task *base, struct batch *batch)
{
    struct log_task *task = (struct log_task *)base;
    if (!piece_read(task->source, &task->piece, &task->lines))
        source_damage(task->source, batch, task->piece.start, "the file shrank while it was read");
}

static bool finish(struct task *base, struct batch *batch)
{
    struct log_task *task = (struct log_task *)base;
    runs_add_lines(task->runs, &task->lines, &task->next_line);
    if (runs_write(task->runs, batch))
        return true;
    if (task->piece.is_last)
        runs_end(task->runs, batch);
    else if (task->piece.is_latest)
        runs_catch_up(task->runs, task->piece.is_quiet);
    return runs_write(task->runs, batch);
}

static void free_task(struct task *base)
{
    struct log_task *task = (struct log_task *)base;
    piece_lines_clear(&task->lines);
    runs_unref(task->runs);
    source_unref(task->source);
    g_free(task);
}

static enum step step(struct reader *reader, G_GNUC_UNUSED struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    struct log_reader *log = (struct log_reader *)reader;
    if (!log->runs) {
        log->runs = runs_new(reader->source->name, reader->mask);
        log->piece = piece_before_first(reader->source, piece_may_cut_log);
    }
    enum step result = piece_advance(reader, &log->piece);
    if (result != STEP_MORE)
        return result;
    struct log_task *next = g_new(struct log_task, 1);
    *next = (struct log_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                              .source = source_ref(reader->source),
                              .runs = runs_ref(log->runs),
                              .piece = log->piece};
    *task = &next->task;
    return STEP_MORE;
}

static void close_reader(struct reader *reader)
{
    g_clear_pointer(&((struct log_reader *)reader)->runs, runs_unref);
}

const struct format hotspot_log_format = {
    .name = "hotspot-log",
    .reader_size = sizeof(struct log_reader),
    .can_grow = true,
    .search = search,
    .step = step,
    .close = close_reader,
};
