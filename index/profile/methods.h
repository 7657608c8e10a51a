/* A profile by method rather than by path: the heaviest methods, and who calls whom. */
#pragma once

#include "index/profile/profile.h"

/* As in struct tally_row. */
struct method_sum {
    uint64_t count;
    double weight, squares;
};

struct method_weight {
    uint32_t frame;          /* a line of the method, if the profile has lines */
    struct method_sum self;  /* the paths whose stack ends in it */
    struct method_sum total; /* the paths that hold it, each once however often it recurs */
};

/*
 * struct method_weight, the greatest self first. "[no stack]" and "[truncated]" count as methods,
 * so the selves add up to the profile; threads and objects do not. NULL if it was cancelled.
 */
GArray *methods_compute(const struct profile *profile, struct progress *progress);

void methods_sort_by_total(GArray *methods);

/* The id of the method with this name, which has no line; 0 if the book had none. */
uint32_t method_named(const struct profile *profile, const char *name);

bool path_has_method(const struct profile *profile, const struct path *path, uint32_t method);

struct call {
    uint32_t method; /* at the other end */
    int32_t place;   /* the line in the caller, or its bytecode index; negative if unknown */
    double weight;
};

struct calls {
    GArray *callers, *callees; /* struct call, one for each call site, the heaviest first */
    double self, total;
    bool is_recorded; /* from a call graph: weights are sampled calls, places bytecode indexes */
};

/* A path adds to a call site once, however often it passes through. NULL if it was cancelled. */
struct calls *calls_compute(const struct profile *profile, uint32_t method,
                            struct progress *progress);

struct calls *calls_new(void);
void calls_free(struct calls *calls);

typedef struct calls Calls;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, calls_free)
