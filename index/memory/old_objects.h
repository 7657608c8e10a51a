/* The sampled objects that were still in the heap at a JVM's last dump, and what holds them. */
#pragma once

#include "index/profile/frames.h"
#include "index/query/selection.h"

#define OLD_OBJECT_TYPE "jdk.OldObjectSample"

/* One reference on the way from an object to its root. */
struct path_link {
    const char *text;  /* "com.shop.Cache.entries", or "java.lang.Object[64] at 3" */
    const char *owner; /* the class of the object that has the reference, or of the static field */
    uint64_t address;  /* of that object */
    int64_t skipped;   /* references after this one that the JVM left out */
    bool is_field, is_static;
};

/* Equal texts have equal pointers, and any may be NULL. */
struct old_object {
    int64_t allocated, dumped;
    int64_t size; /* 0 in releases that do not record it */
    const char *class_name, *thread;
    struct named_stack stack;
    const struct named_frame *site; /* see usage_site() */
    GArray *path;                   /* struct path_link, from the object; empty if not recorded */
    const char *root;               /* "Thread Stack: Thread Name: main" */
    const char *holder;             /* the text of the link that is most to blame */
};

/* Objects with one holder; or, of those that have none, with one site; or else one class. */
struct old_group {
    const char *name;
    bool is_held;                     /* the name is a holder's */
    GPtrArray *objects;               /* struct old_object, oldest first */
    const struct old_object *typical; /* one of the commonest site and class */
    unsigned typical_count;           /* of that site */
};

struct old_objects {
    GPtrArray *objects; /* struct old_object, oldest first */
    GArray *groups;     /* struct old_group, the largest first */
    const char *type;   /* as the trace spells it; it lasts as the snapshot does */
    bool has_paths, has_stacks;
    struct frame_book *book;
    GStringChunk *strings;
};

/*
 * Every dump lists the survivors again, so only the last counts; paths are taken from an earlier
 * one if it lacks them. The range selects by the time of allocation.
 */
struct old_objects *old_objects_read(const struct snapshot *snapshot,
                                     const struct selection *selection, uint32_t jvm_id,
                                     struct progress *progress);
void old_objects_free(struct old_objects *old);

typedef struct old_objects OldObjects;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OldObjects, old_objects_free)
