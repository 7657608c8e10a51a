#include "index/profile/search.h"

#include "parser/id_table.h"

#include <string.h>
#include <xxhash.h>

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_NO,
    VERDICT_YES
};

struct pattern *search_compile(const char *text, size_t *place, GError **error)
{
    bool is_regular = strpbrk(text, "|*\\") || *text == '^' || g_str_has_suffix(text, "$");
    return pattern_compile(text, is_regular ? PATTERN_REGULAR : PATTERN_WORD, place, error);
}

bool search_matches(const struct search *search, uint32_t frame)
{
    return search->verdicts[frame] == VERDICT_YES;
}

static bool judge(struct search *search, const struct profile *profile,
                  const struct pattern *pattern, uint32_t frame)
{
    if (search->verdicts[frame] == VERDICT_UNKNOWN && !search->error) {
        const char *name = profile_frame(profile, frame)->name;
        bool is_match = pattern_match(pattern, name, strlen(name), &search->error) == MATCH_YES;
        search->verdicts[frame] = is_match ? VERDICT_YES : VERDICT_NO;
    }
    return search_matches(search, frame);
}

/* `rows` knows each hit by a hash of the frames that lead to it. */
static void add_hit(struct search *search, struct id_table *rows, struct search_hit hit,
                    const uint32_t *frames)
{
    uint64_t key = XXH3_64bits(frames, hit.depth * sizeof *frames);
    uint32_t row = id_table_get(rows, key, 0);
    if (row)
        g_array_index(search->hits, struct search_hit, row - 1).weight += hit.weight;
    else
        id_table_set(rows, key, 0, g_array_append_val(search->hits, hit)->len);
    search->weight += hit.weight;
}

static int compare_hits(gconstpointer left, gconstpointer right)
{
    double difference =
        ((const struct search_hit *)right)->weight - ((const struct search_hit *)left)->weight;
    return (difference > 0) - (difference < 0);
}

struct search *search_run(const struct profile *profile, const struct pattern *pattern,
                          bool is_inverted, struct progress *progress)
{
    g_autoptr(Search) search = g_new0(struct search, 1);
    search->is_inverted = is_inverted;
    search->verdicts = g_new0(uint8_t, profile->frame_count + 1);
    search->hits = g_array_new(false, false, sizeof(struct search_hit));
    g_auto(IdTable) rows = {0};
    g_autoptr(GArray) buffer = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < profile->paths->len; i++) {
        if (progress_is_cancelled(progress))
            return NULL;
        const struct path *path = &g_array_index(profile->paths, struct path, i);
        uint32_t *frames = &g_array_index(g_array_set_size(buffer, path_length(path)), uint32_t, 0);
        struct search_hit hit = {.path = path, .weight = path->weight};
        for (uint32_t level = path_length(path); level-- > 0;) {
            frames[level] = path_tree_site(profile, path, level, is_inverted).frame;
            hit.depth = judge(search, profile, pattern, frames[level]) ? level + 1 : hit.depth;
        }
        if (hit.depth > 0)
            add_hit(search, &rows, hit, frames);
    }
    g_array_sort(search->hits, compare_hits);
    return g_steal_pointer(&search);
}

void search_free(struct search *search)
{
    g_free(search->verdicts);
    g_array_unref(search->hits);
    g_clear_error(&search->error);
    g_free(search);
}

GArray *search_trunk(const struct profile *profile, char *const *names, bool is_inverted)
{
    GArray *trunk = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; names && names[trunk->len] && i < profile->paths->len; i++) {
        const struct path *path = &g_array_index(profile->paths, struct path, i);
        for (uint32_t level = 0; names[level] && level < path_length(path); level++) {
            uint32_t frame = path_tree_site(profile, path, level, is_inverted).frame;
            if (level < trunk->len ? frame != g_array_index(trunk, uint32_t, level)
                                   : strcmp(profile_frame(profile, frame)->name, names[level]) != 0)
                break;
            if (level == trunk->len)
                g_array_append_val(trunk, frame);
        }
    }
    return trunk;
}
