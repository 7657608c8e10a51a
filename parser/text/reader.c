#include "parser/text/reader.h"

static struct text_file *file_new(const struct reader *reader, const struct text_ops *ops)
{
    struct text_file *file = g_atomic_rc_box_alloc0(ops->file_size);
    *file = (struct text_file){ops, source_ref(reader->source), reader->mask};
    ops->begin_file(file);
    return file;
}

static void file_clear(struct text_file *file)
{
    file->ops->clear_file(file);
    source_unref(file->source);
}

static void file_unref(struct text_file *file)
{
    g_atomic_rc_box_release_full(file, (GDestroyNotify)file_clear);
}

static void decode(struct task *base, struct batch *batch)
{
    struct text_task *task = (struct text_task *)base;
    const struct source *source = task->file->source;
    size_t length;
    task->bytes = piece_load(source, &task->piece, &length);
    if (!task->bytes) {
        source_damage(source, batch, task->piece.start, "the file shrank while it was read");
        task->bytes = g_malloc0(CURSOR_SLACK);
        length = 0;
    }
    task->text = (struct span){task->bytes, task->bytes + length};
    task->file->ops->decode(task, batch);
}

static bool finish(struct task *base, struct batch *batch)
{
    struct text_task *task = (struct text_task *)base;
    return task->file->ops->finish(task, batch);
}

static void free_task(struct task *base)
{
    struct text_task *task = (struct text_task *)base;
    task->file->ops->clear_task(task);
    file_unref(task->file);
    g_free(task->bytes);
    g_free(task);
}

/* The latest piece, and as many after it as the format wants and the source has, as one. */
static struct piece join_pieces(struct text_reader *reader)
{
    uint64_t start = reader->piece.start;
    for (unsigned left = reader->file->ops->extra_pieces; left > 0; left--)
        if (reader->piece.is_latest || piece_advance(&reader->reader, &reader->piece) != STEP_MORE)
            break;
    struct piece joined = reader->piece;
    joined.start = start;
    return joined;
}

enum step text_reader_step(struct reader *reader, const struct text_ops *ops, struct task **task)
{
    struct text_reader *text = (struct text_reader *)reader;
    if (!text->file) {
        text->file = file_new(reader, ops);
        text->piece = piece_before_first(reader->source, ops->may_cut);
    }
    enum step step = piece_advance(reader, &text->piece);
    if (step != STEP_MORE)
        return step;
    struct text_task *next = g_malloc0(ops->task_size);
    *next = (struct text_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                               .file = g_atomic_rc_box_acquire(text->file),
                               .piece = join_pieces(text)};
    next->task.is_small = next->piece.end - next->piece.start <= SMALL_TASK_BYTES;
    *task = &next->task;
    return STEP_MORE;
}

void text_reader_close(struct reader *reader)
{
    g_clear_pointer(&((struct text_reader *)reader)->file, file_unref);
}

uint64_t text_file_print(const struct text_file *file, uint64_t times)
{
    struct source *source = file->source;
    return source_print_chunk(source, source->discarded, source->length, (int64_t)times);
}
