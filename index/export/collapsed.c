/* A line for each distinct stack: its frames from the root, joined by ';', and its weight. */
#include "index/export/export.h"
#include "index/text/append.h"
#include "index/text/escape.h"

#include <stdlib.h>
#include <xxhash.h>

/* A frame as it is written, with the ';' after it. */
struct word {
    const char *text; /* NULL until it is needed */
    size_t length;
    uint64_t hash;
};

struct folder {
    const struct export_request *request;
    struct word *words; /* by frame */
    GStringChunk *texts;
};

struct line {
    const struct path *path;
    int64_t weight;
    uint64_t hash; /* of its text */
};

static void spell_word(struct folder *folder, uint32_t frame)
{
    g_autofree char *name = export_frame_name(folder->request, frame);
    g_autofree char *safe = safe_text(*name ? g_strdelimit(name, ";", '|') : "[unnamed]");
    g_autofree char *text = g_strconcat(safe, ";", NULL);
    size_t length = strlen(text);
    folder->words[frame] = (struct word){g_string_chunk_insert(folder->texts, text), length,
                                         XXH3_64bits(text, length)};
}

static inline const struct word *word_at(struct folder *folder, const struct path *path,
                                         uint32_t level)
{
    uint32_t frame = path_site(folder->request->profile, path, level).frame;
    if (G_UNLIKELY(!folder->words[frame].text))
        spell_word(folder, frame);
    return &folder->words[frame];
}

static struct line line_of(struct folder *folder, const struct path *path)
{
    struct line line = {path, whole_weight(path->weight), 0};
    for (uint32_t level = 0; level < path_length(path); level++)
        line.hash = (line.hash << 7 | line.hash >> 57) + word_at(folder, path, level)->hash;
    return line;
}

/* The heaviest first. Ids depend on how the index was built, so the text decides among equals. */
static int compare_lines(const void *left_line, const void *right_line)
{
    const struct line *left = left_line;
    const struct line *right = right_line;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return (left->hash > right->hash) - (left->hash < right->hash);
}

static void append_line(struct folder *folder, const struct line *line, GString *out)
{
    uint32_t length = path_length(line->path);
    uint32_t in_order = folder->request->is_inverted ? line->path->root != 0 : length;
    for (uint32_t place = 0; place < length; place++) {
        const struct word *word =
            word_at(folder, line->path, place < in_order ? place : length - 1 - place + in_order);
        append_bytes(out, word->text, word->length);
    }
    out->str[out->len - 1] = ' ';
    append_integer(out, line->weight);
    append_string(out, "\n");
}

static bool write_collapsed(const struct export_request *request, struct export_sink *sink,
                            G_GNUC_UNUSED GError **error)
{
    profile_merge_paths(request->profile);
    const GArray *paths = request->profile->paths;
    if (paths->len == 0)
        return true;
    g_autofree struct word *words = g_new0(struct word, request->profile->frame_count);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    struct folder folder = {request, words, texts};
    g_autofree struct line *lines = g_new(struct line, paths->len);
    for (unsigned i = 0; i < paths->len; i++)
        lines[i] = line_of(&folder, &g_array_index(paths, struct path, i));
    qsort(lines, paths->len, sizeof *lines, compare_lines);
    for (unsigned i = 0; i < paths->len && sink_offer(sink); i++)
        append_line(&folder, &lines[i], sink->text);
    return true;
}

const struct export_format collapsed_export = {
    "collapsed", ".collapsed .folded", CHOICE_KIND | CHOICE_SHAPE, .write = write_collapsed};
