/* The selected samples of one kind as weighted paths of named frames. */
#pragma once

#include "index/profile/frames.h"
#include "index/profile/tally.h"

enum profile_roots {
    ROOTS_NONE,
    ROOTS_BY_POOL, /* a thread that is in no pool stands for itself */
    ROOTS_BY_THREAD
};

struct profile_options {
    enum sample_kind kind;
    enum profile_roots roots;
    bool has_lines;
    bool has_objects;    /* ends each path with what was allocated, locked, read or thrown */
    bool folds_platform; /* of each run of platform frames, keeps the one that was called first */
    int64_t half_life, now; /* as in struct tally_options */
};

/* Read its frames with path_length() and path_site(). Several paths may have the same frames. */
struct path {
    struct named_stack stack;
    uint32_t root, leaf; /* the frames before and after the stack; 0 for none */
    uint64_t stack_id;
    uint64_t count; /* these three as in struct tally_row */
    double weight, squares;
};

/* It does not depend on the snapshot. */
struct profile {
    struct profile_options options;
    struct frame_book *book;
    uint32_t frame_count; /* above the id of every frame in it */
    GArray *paths;        /* struct path */
    uint64_t count;
    double weight;
    struct site *folded_sites;
};

/* Takes a reference to `book`, or makes its own if that is NULL. NULL if it was cancelled. */
struct profile *profile_compute(const struct snapshot *snapshot, const struct selection *selection,
                                const struct profile_options *options, struct frame_book *book,
                                struct progress *progress);
void profile_free(struct profile *profile);

/* Adds up the paths that have the same frames, keeping the first's types and stack_id. */
void profile_merge_paths(struct profile *profile);

static inline const struct named_frame *profile_frame(const struct profile *profile, uint32_t id)
{
    return frame_book_at(profile->book, id);
}

static inline uint32_t path_length(const struct path *path)
{
    return (path->root != 0) + path->stack.depth + (path->leaf != 0);
}

/* Level 0 is the root. The frame has a line only if the profile has lines. */
static inline struct site path_site(const struct profile *profile, const struct path *path,
                                    uint32_t level)
{
    uint32_t place = level - (path->root != 0);
    if (place >= path->stack.depth)
        return site_of(level == 0 ? path->root : path->leaf, FRAME_UNTYPED);
    struct site site = path->stack.sites[place];
    return profile->options.has_lines
               ? site
               : site_of(profile_frame(profile, site.frame)->method, site.type);
}

/* The same in the order of a call tree. Inverted, a thread's root still comes first. */
static inline struct site path_tree_site(const struct profile *profile, const struct path *path,
                                         uint32_t level, bool is_inverted)
{
    uint32_t roots = path->root != 0;
    if (is_inverted && level >= roots)
        level = path_length(path) - 1 - (level - roots);
    return path_site(profile, path, level);
}

typedef struct profile Profile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
