/* Pieces of the file are read into lines side by side, and the lines then taken in order. */
#include "parser/gctrace/reader.h"

#include "parser/gctrace/events.h"
#include "parser/piece.h"

struct trace_reader {
    struct reader reader;
    struct trace_events *events;
    unsigned word_bytes;
    struct piece piece; /* the latest to be cut */
};

struct trace_task {
    struct task task;
    struct source *source;
    struct trace_events *events;
    unsigned word_bytes;
    struct piece piece;
    char *text;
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

static void decode(struct task *base, struct batch *batch)
{
    struct trace_task *task = (struct trace_task *)base;
    size_t length = 0;
    task->text = piece_load(task->source, &task->piece, &length);
    if (!task->text) {
        source_damage(task->source, batch, task->piece.start, "the file shrank while it was read");
        task->text = g_strdup("");
        length = 0;
    }
    task->lines =
        trace_lines_read((struct span){task->text, task->text + length}, task->word_bytes);
}

static bool finish(struct task *base, struct batch *batch)
{
    struct trace_task *task = (struct trace_task *)base;
    task->next_line =
        trace_events_write(task->events, task->text, &task->lines, task->next_line, batch);
    bool has_more = task->next_line < task->lines.count;
    if (!has_more && task->piece.is_last)
        trace_events_end(task->events, batch);
    return has_more;
}

static void free_task(struct task *base)
{
    struct trace_task *task = (struct trace_task *)base;
    g_free(task->lines.lines);
    g_free(task->text);
    trace_events_unref(task->events);
    source_unref(task->source);
    g_free(task);
}

static enum step step(struct reader *reader, G_GNUC_UNUSED struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    struct trace_reader *trace = (struct trace_reader *)reader;
    if (!trace->events) {
        unsigned word_bytes = find_word_bytes(reader->source);
        trace->word_bytes = MAX(word_bytes, 4);
        trace->events = trace_events_new(trace->word_bytes, reader->mask);
        trace->piece = piece_before_first(reader->source, NULL);
    }
    enum step result = piece_advance(reader, &trace->piece);
    if (result != STEP_MORE)
        return result;
    struct trace_task *next = g_new(struct trace_task, 1);
    *next = (struct trace_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                                .source = source_ref(reader->source),
                                .events = trace_events_ref(trace->events),
                                .word_bytes = trace->word_bytes,
                                .piece = trace->piece};
    *task = &next->task;
    return STEP_MORE;
}

static void close_reader(struct reader *reader)
{
    g_clear_pointer(&((struct trace_reader *)reader)->events, trace_events_unref);
}

const struct format gctrace_format = {
    .name = "gctrace",
    .reader_size = sizeof(struct trace_reader),
    .can_grow = true,
    .search = search,
    .step = step,
    .close = close_reader,
};
