/* Pieces of the file are loaded side by side, and their lines then read in order. */
#include "parser/aos/reader.h"

#include "parser/aos/file.h"
#include "parser/piece.h"

enum {
    PROBED_LINES = 3
};

struct aos_reader {
    struct reader reader;
    struct aos_file *file;
    struct piece piece; /* the latest to be cut */
};

struct aos_task {
    struct task task;
    struct source *source;
    struct aos_file *file;
    struct piece piece;
    char *bytes;
    struct span unread;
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

static void decode(struct task *base, struct batch *batch)
{
    struct aos_task *task = (struct aos_task *)base;
    size_t length;
    task->bytes = piece_load(task->source, &task->piece, &length);
    if (task->bytes)
        task->unread = (struct span){task->bytes, task->bytes + length};
    else
        source_damage(task->source, batch, task->piece.start, "the file shrank while it was read");
}

static bool finish(struct task *base, struct batch *batch)
{
    struct aos_task *task = (struct aos_task *)base;
    aos_file_read(task->file, &task->unread, task->piece.is_last, batch);
    return !span_is_empty(task->unread);
}

static void free_task(struct task *base)
{
    struct aos_task *task = (struct aos_task *)base;
    g_free(task->bytes);
    aos_file_unref(task->file);
    source_unref(task->source);
    g_free(task);
}

static enum step step(struct reader *reader, G_GNUC_UNUSED struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    struct aos_reader *aos = (struct aos_reader *)reader;
    if (!aos->file) {
        aos->file = aos_file_new(reader->source->name, reader->mask);
        aos->piece = piece_before_first(reader->source, may_cut);
    }
    enum step result = piece_advance(reader, &aos->piece);
    if (result != STEP_MORE)
        return result;
    struct aos_task *next = g_new(struct aos_task, 1);
    *next = (struct aos_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                              .source = source_ref(reader->source),
                              .file = aos_file_ref(aos->file),
                              .piece = aos->piece};
    *task = &next->task;
    return STEP_MORE;
}

static void close_reader(struct reader *reader)
{
    g_clear_pointer(&((struct aos_reader *)reader)->file, aos_file_unref);
}

const struct format aos_format = {
    .name = "aos",
    .reader_size = sizeof(struct aos_reader),
    .can_grow = true,
    .probe = probe,
    .search = search,
    .step = step,
    .close = close_reader,
};
