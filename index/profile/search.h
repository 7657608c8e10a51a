/* Finds frames in a profile by their names. */
#pragma once

#include "index/filter/pattern.h"
#include "index/profile/profile.h"

/*
 * Java names are full of "." and "$", so the text stands for itself, in either case, unless it has
 * "|", "*" or "\", starts with "^" or ends with "$". Then it is a regular expression.
 */
struct pattern *search_compile(const char *text, size_t *place, GError **error);

/* A node of the call tree that matches, while none of its ancestors does. */
struct search_hit {
    const struct path *path; /* one of those through it */
    uint32_t depth;
    double weight;
};

struct search {
    bool is_inverted;
    uint8_t *verdicts; /* see search_matches() */
    GArray *hits;      /* struct search_hit, the heaviest first */
    double weight;     /* of the paths that have a match, each counted once */
    GError *error;     /* set if the pattern took too many steps, which leaves this incomplete */
};

/* Borrows the profile's paths. NULL if it was cancelled. */
struct search *search_run(const struct profile *profile, const struct pattern *pattern,
                          bool is_inverted, struct progress *progress);
void search_free(struct search *search);

/* For a frame of the profile's paths. */
bool search_matches(const struct search *search, uint32_t frame);

/* uint32_t frames: the longest start of these names that is a trunk of the call tree. */
GArray *search_trunk(const struct profile *profile, char *const *names, bool is_inverted);

typedef struct search Search;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)
