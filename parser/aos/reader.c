#include "parser/aos/reader.h"

#include "parser/aos/file.h"

enum {
    PROBED_LINES = 3,
    /* Each batch names its methods anew, which costs more than reading a line. */
    EXTRA_PIECES = 3
};

struct aos_text {
    struct text_file text;
    struct aos_file *file;
    struct grammar *grammar;
    GPtrArray *layouts;
};

struct aos_task {
    struct text_task task;
    struct aos_lines lines; /* read from the start of the task's text; zeroed once they are taken */
};

/* A line that starts with a tab belongs with the one before it. Only rates are sure to have one. */
static bool may_cut(struct span line, struct span rest)
{
    static const char rates[] = "Updated compilation rates";
    if (!span_is_empty(rest))
        return span_first(rest) != '\t';
    return span_first(line) != '\t' && !memmem(line.at, span_length(line), rates, strlen(rates));
}

/* An archive has NULs before its first member's text. */
static bool probe(const uint8_t *head, size_t length)
{
    const char *text = (const char *)head;
    return aos_text_has_record((struct span){text, text + strnlen(text, length)}, PROBED_LINES);
}

static bool has_record(const struct source *source, const struct piece *piece)
{
    size_t length;
    g_autofree char *bytes = piece_load(source, piece, &length);
    return bytes && !piece_is_binary(source, piece) &&
           aos_text_has_record((struct span){bytes, bytes + length}, SIZE_MAX);
}

/* The exit reports follow any amount of the program's output. */
static bool search(struct source *source)
{
    return piece_search(source, NULL, has_record);
}

static void begin_file(struct text_file *base)
{
    struct aos_text *text = (struct aos_text *)base;
    text->file = aos_file_new(base->source->name);
    text->grammar = grammar_new();
    text->layouts = record_layouts();
}

static void clear_file(struct text_file *base)
{
    struct aos_text *text = (struct aos_text *)base;
    aos_file_free(text->file);
    grammar_free(text->grammar);
    g_ptr_array_unref(text->layouts);
}

static void decode(struct text_task *task, struct batch *batch)
{
    const struct aos_text *text = (const struct aos_text *)task->file;
    batch_set_layouts(batch, text->layouts);
    ((struct aos_task *)task)->lines =
        aos_lines_read(task->text, text->grammar, batch, task->file->mask);
}

static void clear_task(struct text_task *task)
{
    aos_lines_clear(&((struct aos_task *)task)->lines);
}

/* Lines hold the constants of one batch, so what is left for another batch is read for that one. */
static bool finish(struct text_task *task, struct batch *batch)
{
    struct aos_lines *lines = &((struct aos_task *)task)->lines;
    struct aos_file *file = ((struct aos_text *)task->file)->file;
    if (!lines->lines)
        decode(task, batch);
    task->text = aos_file_take(file, lines, task->piece.is_last);
    aos_lines_clear(lines);
    if (batch->starts_chunk && batch->chunk.clock != CLOCK_NONE)
        batch->print = text_file_print(task->file, (uint64_t)batch->chunk.start_ts);
    return !span_is_empty(task->text);
}

static const struct text_ops ops = {
    .may_cut = may_cut,
    .extra_pieces = EXTRA_PIECES,
    .file_size = sizeof(struct aos_text),
    .task_size = sizeof(struct aos_task),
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

const struct format aos_format = {
    .name = "aos",
    .reader_size = sizeof(struct text_reader),
    .can_grow = true,
    .probe = probe,
    .search = search,
    .step = step,
    .close = text_reader_close,
};
