/* Who the bytes of a kind of sample belong to: by class, site and thread. */
#pragma once

#include "index/profile/frames.h"
#include "index/profile/tally.h"
#include "index/query/axis.h"

enum usage_key {
    USAGE_CLASS,
    USAGE_SITE, /* the first application frame, or for want of one the top frame, with its line */
    USAGE_THREAD,
    USAGE_POOL, /* a thread that is in no pool stands for itself */
    USAGE_KEYS
};

struct usage_row {
    const char *names[USAGE_KEYS];  /* NULL if unknown; equal ones have equal pointers */
    const struct named_frame *site; /* NULL if it has no stack */
    struct named_stack stack;
    uint64_t count;
    double bytes;
};

struct usage {
    GArray *rows; /* struct usage_row */
    uint64_t count;
    double bytes;
    struct frame_book *book;
    GStringChunk *strings;
};

/* Names the rows, of struct tally_row, that are of the JVM's threads. `book` may be NULL. */
struct usage *usage_of_tally(const struct snapshot *snapshot, uint32_t jvm_id, const GArray *tally,
                             struct frame_book *book, struct progress *progress);
void usage_free(struct usage *usage);

/* The tally that usage_of_tally() wants. It is empty if it was cancelled. */
GArray *usage_tally(const struct snapshot *snapshot, const struct selection *selection,
                    enum sample_kind kind, struct progress *progress);

/* Drops the rows that have another name. */
void usage_keep(struct usage *usage, enum usage_key key, const char *name);

/* NULL if the stack has no frame of code. */
const struct named_frame *usage_site(const struct frame_book *book, struct named_stack stack);

struct usage_group {
    const char *name;
    uint64_t count;
    double bytes;
    const struct usage_row *heaviest;
    /* For each key, the name that has the most of these bytes, and how many. */
    const char *main_names[USAGE_KEYS];
    double main_bytes[USAGE_KEYS];
};

/* The name that has over half of the group's bytes, or NULL. */
static inline const char *usage_main_name(const struct usage_group *group, enum usage_key key)
{
    return 2 * group->main_bytes[key] > group->bytes ? group->main_names[key] : NULL;
}

/* struct usage_group, the largest first. */
GArray *usage_groups(const struct usage *usage, enum usage_key key);

typedef struct usage Usage;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Usage, usage_free)
