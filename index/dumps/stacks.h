/* What each thread was last seen doing, with identical stacks gathered. */
#pragma once

#include "index/dumps/dump.h"
#include "index/progress.h"

struct thread_sighting {
    const char *name;
    const char *source;               /* the type of the event; it lasts as the snapshot does */
    uint32_t feedlet;                 /* 0 for a thread that only a dump shows */
    int64_t ts, dur;                  /* of the event */
    int64_t age;                      /* from its end to the moment; 0 if it was going on */
    const struct dump_thread *dumped; /* NULL unless the source is a dump */
};

struct stack_line {
    const char *text; /* "java.util.HashMap.put:612" */
    bool is_application;
};

struct stack_group {
    enum state state;
    GArray *lines;     /* struct stack_line, leaf first; may be empty */
    const char *site;  /* the first application frame, or NULL */
    GArray *sightings; /* struct thread_sighting: those that hold others up, then the freshest */
    int64_t least_age, greatest_age;
    unsigned waiters; /* threads that are held up by these */
    bool is_deadlocked;
};

struct stack_set {
    /* struct stack_group: deadlocks, lock holders, then the application's, busiest first. */
    GPtrArray *groups;
    unsigned thread_count, deadlock_count;
    unsigned state_counts[STATE_COUNT];
    GPtrArray *dumps; /* that the sightings point into */
    GStringChunk *strings;
};

/*
 * Each thread's latest selected event that began by `moment` and tells its state, or its place in
 * the latest dump if that is fresher. The range does not matter, and threads that have ended are
 * left out. NULL if it was cancelled.
 */
struct stack_set *stacks_at(const struct snapshot *snapshot, const struct selection *selection,
                            int64_t moment, struct progress *progress);

/* Of the selection, only the threads matter. */
struct stack_set *stacks_of_dump(const struct snapshot *snapshot, const struct selection *selection,
                                 const struct dump_place *place);
void stack_set_free(struct stack_set *set);

typedef struct stack_set StackSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackSet, stack_set_free)
