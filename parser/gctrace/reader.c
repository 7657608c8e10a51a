#include "parser/gctrace/reader.h"

#include "parser/gctrace/events.h"

struct trace_file {
    struct text_file file;
    struct trace_events *events;
    unsigned word_bytes;
};

struct trace_task {
    struct text_task task;
    struct trace_lines lines;
    size_t next_line;
};

static char *load_first_piece(struct source *source, size_t *length)
{
    struct piece before = piece_before_first(source, NULL);
    struct piece first = piece_next(source, &before);
    return piece_load(source, &first, length);
}

/* The VM allocates long before the program can print, so the first piece tells. */
static unsigned find_word_bytes(struct source *source)
{
    size_t length;
    g_autofree char *text = load_first_piece(source, &length);
    return text ? trace_word_bytes((struct span){text, text + length}) : 0;
}

static bool search(struct source *source)
{
    return find_word_bytes(source) != 0;
}

bool is_elephant_tracks(struct source *source)
{
    size_t length;
    g_autofree char *text = load_first_piece(source, &length);
    g_autoptr(GRegex) call_or_allocation =
        g_regex_new("^(?:[ME]( (?:0x)?[[:xdigit:]]+)(?1){2}|[NAIPV](?1){2} \\S+(?1){2,3})\\r?$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return text && g_regex_match_full(call_or_allocation, text, (gssize)length, 0, 0, NULL, NULL);
}

static void begin_file(struct text_file *base)
{
    struct trace_file *file = (struct trace_file *)base;
    unsigned word_bytes = find_word_bytes(base->source);
    file->word_bytes = MAX(word_bytes, 4);
    file->events = trace_events_new(file->word_bytes, base->mask);
}

static void clear_file(struct text_file *file)
{
    trace_events_free(((struct trace_file *)file)->events);
}

static void decode(struct text_task *task, G_GNUC_UNUSED struct batch *batch)
{
    ((struct trace_task *)task)->lines =
        trace_lines_read(task->text, ((const struct trace_file *)task->file)->word_bytes);
}

static bool finish(struct text_task *base, struct batch *batch)
{
    struct trace_task *task = (struct trace_task *)base;
    struct trace_events *events = ((struct trace_file *)base->file)->events;
    task->next_line = trace_events_write(events, base->bytes, &task->lines, task->next_line, batch);
    bool has_more = task->next_line < task->lines.count;
    if (!has_more && base->piece.is_last)
        trace_events_end(events, batch);
    return has_more;
}

static void clear_task(struct text_task *task)
{
    g_free(((struct trace_task *)task)->lines.lines);
}

static const struct text_ops ops = {
    .file_size = sizeof(struct trace_file),
    .task_size = sizeof(struct trace_task),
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

const struct format gctrace_format = {
    .name = "gctrace",
    .reader_size = sizeof(struct text_reader),
    .can_grow = true,
    .search = search,
    .step = step,
    .close = text_reader_close,
};
