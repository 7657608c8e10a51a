#include "index/profile/profile.h"

#include "index/model/describe.h"
#include "parser/id_table.h"

/* Finds the frames that stand for threads and objects. */
struct labeller {
    struct profile *profile;
    const struct snapshot *snapshot;
    struct constants *constants;
    struct id_table roots, leaves;
};

static uint32_t root_of(struct labeller *labeller, uint32_t feedlet_id)
{
    enum profile_roots roots = labeller->profile->options.roots;
    uint32_t frame = id_table_get(&labeller->roots, feedlet_id, 0);
    if (frame || roots == ROOTS_NONE)
        return frame;
    const struct feedlet *feedlet =
        feedlet_id ? snapshot_feedlet(labeller->snapshot, feedlet_id) : NULL;
    const char *name = "(no thread)";
    if (feedlet && roots == ROOTS_BY_POOL && feedlet->pool)
        name = feedlet->pool;
    else if (feedlet)
        name = *feedlet->name ? feedlet->name : "(unnamed)";
    frame = frame_book_label(labeller->profile->book, FRAME_OF_THREAD, name);
    id_table_set(&labeller->roots, feedlet_id, 0, frame);
    return frame;
}

static uint32_t leaf_of(struct labeller *labeller, struct value object)
{
    uint32_t frame = id_table_get(&labeller->leaves, object.bits, 0);
    if (frame || !object.bits)
        return frame;
    g_autoptr(GString) name = g_string_new(NULL);
    constants_trim(labeller->constants);
    describe_value(labeller->constants, object, name);
    if (name->len == 0)
        return 0;
    frame = frame_book_label(labeller->profile->book, FRAME_OF_OBJECT, name->str);
    id_table_set(&labeller->leaves, object.bits, 0, frame);
    return frame;
}

static void add_paths(struct profile *profile, const struct snapshot *snapshot, const GArray *rows,
                      const struct named_stack *stacks)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct labeller labeller = {profile, snapshot, .constants = constants};
    for (unsigned i = 0; i < rows->len; i++) {
        const struct tally_row *row = &g_array_index(rows, struct tally_row, i);
        struct path path = {stacks[i],
                            root_of(&labeller, row->feedlet),
                            leaf_of(&labeller, row->object),
                            row->stack,
                            row->count,
                            row->weight,
                            row->squares};
        g_array_append_val(profile->paths, path);
        profile->count += row->count;
        profile->weight += row->weight;
    }
    id_table_clear(&labeller.roots);
    id_table_clear(&labeller.leaves);
}

static uint32_t fold_stack(const struct profile *profile, struct named_stack stack,
                           struct site *out)
{
    uint32_t depth = 0;
    bool follows_platform = false;
    for (uint32_t level = 0; level < stack.depth; level++) {
        bool is_platform =
            profile_frame(profile, stack.sites[level].frame)->origin == FRAME_OF_PLATFORM;
        if (!is_platform || !follows_platform)
            out[depth++] = stack.sites[level];
        follows_platform = is_platform;
    }
    return depth;
}

/* Paths with one stack are neighbours, and share its folded form. */
static void fold_platform(struct profile *profile)
{
    struct path *paths = (struct path *)profile->paths->data;
    size_t room = 0;
    for (unsigned i = 0; i < profile->paths->len; i++)
        if (i == 0 || paths[i].stack_id != paths[i - 1].stack_id)
            room += paths[i].stack.depth;
    struct site *out = profile->folded_sites = g_new(struct site, room);
    for (unsigned i = 0; i < profile->paths->len; i++) {
        if (i > 0 && paths[i].stack_id == paths[i - 1].stack_id) {
            paths[i].stack = paths[i - 1].stack;
            continue;
        }
        paths[i].stack = (struct named_stack){out, fold_stack(profile, paths[i].stack, out)};
        out += paths[i].stack.depth;
    }
}

static struct named_stack *unpack_stacks(struct frame_book *book, const struct snapshot *snapshot,
                                         const GArray *rows, struct progress *progress)
{
    g_autofree uint64_t *ids = g_new(uint64_t, rows->len + 1);
    g_autofree struct named_stack *stacks = g_new(struct named_stack, rows->len + 1);
    for (unsigned i = 0; i < rows->len; i++)
        ids[i] = g_array_index(rows, struct tally_row, i).stack;
    return frame_book_unpack(book, snapshot, ids, rows->len, stacks, progress)
               ? g_steal_pointer(&stacks)
               : NULL;
}

static struct tally_options tally_options_for(const struct profile_options *options)
{
    unsigned keys = TALLY_BY_STACK | (options->roots != ROOTS_NONE ? TALLY_BY_FEEDLET : 0U) |
                    (options->has_objects ? TALLY_BY_OBJECT : 0U);
    return (struct tally_options){options->kind, keys, options->half_life, options->now};
}

struct profile *profile_compute(const struct snapshot *snapshot, const struct selection *selection,
                                const struct profile_options *options, struct frame_book *book,
                                struct progress *progress)
{
    g_autoptr(Profile) profile = g_new0(struct profile, 1);
    profile->options = *options;
    profile->book = book ? frame_book_ref(book) : frame_book_new();
    profile->paths = g_array_new(false, false, sizeof(struct path));
    struct tally_options by = tally_options_for(options);
    g_autoptr(GArray) rows = tally_samples(snapshot, selection, &by, progress);
    g_autofree struct named_stack *stacks =
        rows ? unpack_stacks(profile->book, snapshot, rows, progress) : NULL;
    if (!stacks)
        return NULL;
    add_paths(profile, snapshot, rows, stacks);
    if (options->folds_platform)
        fold_platform(profile);
    profile->frame_count = frame_book_size(profile->book);
    return g_steal_pointer(&profile);
}

void profile_free(struct profile *profile)
{
    g_free(profile->folded_sites);
    g_array_unref(profile->paths);
    frame_book_unref(profile->book);
    g_free(profile);
}

static uint64_t hash_frames(const struct profile *profile, const struct path *path)
{
    uint64_t hash = 0;
    for (uint32_t level = 0, length = path_length(path); level < length; level++)
        hash = (hash << 5 | hash >> 59) * UINT64_C(0x9e3779b97f4a7c15) +
               path_site(profile, path, level).frame;
    return hash;
}

static bool have_same_frames(const struct profile *profile, const struct path *left,
                             const struct path *right)
{
    uint32_t length = path_length(left);
    if (length != path_length(right))
        return false;
    for (uint32_t level = 0; level < length; level++)
        if (path_site(profile, left, level).frame != path_site(profile, right, level).frame)
            return false;
    return true;
}

void profile_merge_paths(struct profile *profile)
{
    g_auto(IdTable) kept_by_hash = {0}; /* paths that share a hash take the following tags */
    struct path *paths = (struct path *)profile->paths->data;
    uint32_t kept = 0;
    for (unsigned i = 0; i < profile->paths->len; i++) {
        uint64_t hash = hash_frames(profile, &paths[i]);
        uint32_t tag = 0;
        uint32_t number;
        while ((number = id_table_get(&kept_by_hash, hash, tag)) &&
               !have_same_frames(profile, &paths[number - 1], &paths[i]))
            tag++;
        if (number) {
            paths[number - 1].count += paths[i].count;
            paths[number - 1].weight += paths[i].weight;
            paths[number - 1].squares += paths[i].squares;
        } else {
            paths[kept++] = paths[i];
            id_table_set(&kept_by_hash, hash, tag, kept);
        }
    }
    g_array_set_size(profile->paths, kept);
}
