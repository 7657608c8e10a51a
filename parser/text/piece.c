#include "parser/text/piece.h"

enum {
    /* A piece and what is read from it stay in the processor's cache. */
    PIECE_BYTES = 512 * 1024,
    /* How far past that to look for a line's end: first a little, and at most a lot. */
    NEAR_BYTES = 2 * 1024,
    FAR_BYTES = 128 * 1024,
    SAMPLE_BYTES = 4096,
    /* Text has next to no control characters; compressed or random bytes have one in ten. */
    CONTROL_SHARE = 25
};

struct piece piece_before_first(struct source *source, cut_test *may_cut)
{
    uint8_t mark[3] = {0};
    source_read(source, 0, mark, source_extend(source, sizeof mark));
    if (mark[0] == 0xff && mark[1] == 0xfe)
        return (struct piece){.encoding = ENCODING_UTF16LE, .end = 2};
    if (mark[0] == 0xfe && mark[1] == 0xff)
        return (struct piece){.encoding = ENCODING_UTF16BE, .end = 2};
    bool has_mark = memcmp(mark, "\xef\xbb\xbf", sizeof mark) == 0;
    return (struct piece){.may_cut = may_cut, .end = has_mark ? sizeof mark : source->discarded};
}

/* Here and below: the length up to a place where the text can be cut, or 0. */
static size_t find_utf16_cut(struct span text, enum encoding encoding)
{
    const char *line_feed = encoding == ENCODING_UTF16LE ? "\n\0" : "\0\n";
    for (size_t i = 0; i + 2 <= span_length(text); i += 2)
        if (memcmp(text.at + i, line_feed, 2) == 0)
            return i + 2;
    return 0;
}

/* The text starts in the middle of a line, of which nothing can be told. */
static size_t find_allowed_cut(struct span text, cut_test *may_cut)
{
    struct span rest = text;
    struct span line;
    span_take_until(&rest, '\n', &line);
    while (span_take_until(&rest, '\n', &line))
        if (may_cut(line, rest))
            return (size_t)(rest.at - text.at);
    return 0;
}

static size_t find_cut(struct source *source, const struct piece *piece, size_t size)
{
    g_autofree char *bytes = (char *)source_load(source, piece->end, size);
    if (!bytes)
        return 0;
    struct span text = {bytes, bytes + size};
    if (piece->encoding != ENCODING_UTF8)
        return find_utf16_cut(text, piece->encoding);
    size_t cut = piece->may_cut ? find_allowed_cut(text, piece->may_cut) : 0;
    if (cut || (piece->may_cut && size < FAR_BYTES))
        return cut;
    const char *line_end = memchr(bytes, '\n', size);
    if (!line_end && size >= FAR_BYTES)
        line_end = memchr(bytes, '\r', size);
    return line_end ? (size_t)(line_end + 1 - bytes) : 0;
}

static size_t find_last_utf16_cut(struct span text, enum encoding encoding)
{
    size_t cut = 0;
    for (size_t next; (next = find_utf16_cut((struct span){text.at + cut, text.end}, encoding));)
        cut += next;
    return cut;
}

static size_t find_last_cut(const struct piece *piece, struct span text)
{
    if (piece->encoding != ENCODING_UTF8)
        return find_last_utf16_cut(text, piece->encoding);
    const char *end = memrchr(text.at, '\n', span_length(text));
    if (!end && piece->is_quiet)
        end = memrchr(text.at, '\r', span_length(text));
    while (end && piece->may_cut && !piece->is_quiet) {
        const char *before = memrchr(text.at, '\n', (size_t)(end - text.at));
        if (piece->may_cut((struct span){before ? before + 1 : text.at, end},
                           (struct span){end + 1, text.end}))
            break;
        end = before;
    }
    return end ? (size_t)(end + 1 - text.at) : 0;
}

static void cut_latest(const struct source *source, struct piece *piece)
{
    size_t size = piece->end - piece->start;
    g_autofree char *bytes = (char *)source_load(source, piece->start, size);
    piece->is_last = false;
    piece->is_latest = true;
    piece->is_quiet = source->is_quiet;
    piece->end =
        piece->start + (bytes ? find_last_cut(piece, (struct span){bytes, bytes + size}) : 0);
}

/* A line too long to be the JVM's is cut far from its end, which is where a message would be. */
struct piece piece_next(struct source *source, const struct piece *previous)
{
    struct piece piece = *previous;
    piece.is_latest = piece.is_quiet = false;
    piece.start = previous->end;
    piece.end = piece.start + PIECE_BYTES;
    uint64_t available = source_extend(source, piece.end + FAR_BYTES);
    piece.is_last = available < piece.end + FAR_BYTES;
    if (piece.is_last) {
        piece.end = MAX(available, piece.start);
        if (source->is_growing)
            cut_latest(source, &piece);
        return piece;
    }
    size_t cut = find_cut(source, &piece, NEAR_BYTES);
    piece.end += cut ? cut : find_cut(source, &piece, FAR_BYTES);
    return piece;
}

/* An empty piece is worth a task only to tell the reader that the source has gone quiet. */
enum step piece_advance(struct reader *reader, struct piece *piece)
{
    if (piece->is_last)
        return STEP_DONE;
    struct piece next = piece_next(reader->source, piece);
    if (next.is_latest && next.start == next.end && (piece->is_quiet || !next.is_quiet))
        return STEP_WAITING;
    *piece = next;
    reader->offset = next.end;
    return STEP_MORE;
}

bool piece_search(struct source *source, cut_test *may_cut,
                  bool (*has_record)(const struct source *source, const struct piece *piece))
{
    struct piece piece = piece_before_first(source, may_cut);
    for (piece.end = MAX(piece.end, source->searched); !piece.is_last && !piece.is_latest;) {
        piece = piece_next(source, &piece);
        if (has_record(source, &piece))
            return true;
        if (piece_is_binary(source, &piece))
            return false;
    }
    return false;
}

char *piece_load(const struct source *source, const struct piece *piece, size_t *length)
{
    *length = piece->end - piece->start;
    char *bytes = (char *)source_load(source, piece->start, *length);
    return bytes ? plain_text(bytes, length, piece->encoding) : NULL;
}

/* NULs alone prove nothing: rotation by truncating leaves a run of them. */
bool piece_is_binary(const struct source *source, const struct piece *piece)
{
    uint8_t sample[SAMPLE_BYTES];
    size_t length =
        source_read(source, piece->start, sample, MIN(sizeof sample, piece->end - piece->start));
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls +=
            sample[i] && sample[i] < ' ' && !g_ascii_isspace(sample[i]) && sample[i] != '\033';
    return piece->encoding == ENCODING_UTF8 && controls > length / CONTROL_SHARE;
}
