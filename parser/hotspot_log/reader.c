#include "parser/hotspot_log/reader.h"

#include "parser/hotspot_log/runs.h"

struct log_file {
    struct text_file file;
    struct runs *runs;
};

struct log_task {
    struct text_task task;
    struct piece_lines lines;
    size_t next_line;
};

static bool has_record(const struct source *source, const struct piece *piece)
{
    size_t length;
    g_autofree char *bytes = piece_load(source, piece, &length);
    if (!bytes)
        return false;
    struct piece_lines lines = piece_lines_read((struct span){bytes, bytes + length});
    bool is_found = false;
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

static void begin_file(struct text_file *file)
{
    ((struct log_file *)file)->runs = runs_new(file);
}

static void clear_file(struct text_file *file)
{
    runs_free(((struct log_file *)file)->runs);
}

/* The lines have copies of their texts, and the next piece can use the room while it is warm. */
static void decode(struct text_task *task, G_GNUC_UNUSED struct batch *batch)
{
    ((struct log_task *)task)->lines = piece_lines_read(task->text);
    g_clear_pointer(&task->bytes, g_free);
}

static bool finish(struct text_task *base, struct batch *batch)
{
    struct log_task *task = (struct log_task *)base;
    struct runs *runs = ((struct log_file *)base->file)->runs;
    runs_add_lines(runs, &task->lines, &task->next_line);
    if (runs_write(runs, batch))
        return true;
    if (base->piece.is_last)
        runs_end(runs, batch);
    else if (base->piece.is_latest)
        runs_catch_up(runs, base->piece.is_quiet);
    return runs_write(runs, batch);
}

static void clear_task(struct text_task *task)
{
    piece_lines_clear(&((struct log_task *)task)->lines);
}

static const struct text_ops ops = {
    .may_cut = piece_may_cut_log,
    .file_size = sizeof(struct log_file),
    .task_size = sizeof(struct log_task),
    .begin_file = begin_file,
    .clear_file = clear_file,
    .decode = decode,
    .finish = finish,
    .clear_task = clear_task,
};

static enum step step(struct reader *reader, G_GNUC_UNUSED struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    return text_reader_step(reader, &ops, task);
}

const struct format hotspot_log_format = {
    .name = "hotspot-log",
    .reader_size = sizeof(struct text_reader),
    .can_grow = true,
    .search = search,
    .step = step,
    .close = text_reader_close,
};
