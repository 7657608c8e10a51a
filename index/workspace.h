/* The open traces, each with its index. Questions are asked of a snapshot of it. */
#pragma once

#include "index/progress.h"
#include "index/store/cache.h"
#include "index/store/catalog.h"
#include "parser/type_mask.h"

struct trace {
    char *operand;
    struct cache_key key;
    struct cache_draft draft;
    struct store *store;
    struct catalog *catalog;
    bool is_followed;
    atomic_bool is_indexed;               /* wholly; if it is followed, it has ended */
    bool is_cached;                       /* its index will be found again */
    const struct type_mask *needed_types; /* as in the options */
    const struct type_mask *mask;         /* the same if the index is partial; else NULL */
};

struct workspace {
    struct trace *traces;
    unsigned trace_count;
    struct follower *follower; /* NULL unless a trace is followed; see follower.h */
};

enum following {
    FOLLOW_NOTHING,
    FOLLOW_PIPES,
    FOLLOW_ALL
};

struct workspace_options {
    bool no_cache;
    /*
     * The only types whose events will be read, or NULL. Others are counted, and may have no
     * blocks. A large trace that has no index yet gets a partial one, which is not kept, and whose
     * ids of stacks and feedlets differ from those in a whole one. Borrowed until the workspace
     * closes.
     */
    const struct type_mask *needed_types;
    bool builds_whole; /* no index is partial, whatever is needed */
    enum following following;
    uint64_t retained_bytes; /* of each followed trace's index; 0 for the default */
    int64_t pid;             /* of the JVM whose end is that of the followed traces; or 0 */
};

/* Quick: finds the indexes that exist and prepares the others. `operands` ends with NULL. */
struct workspace *workspace_open(const char *const *operands,
                                 const struct workspace_options *options, GError **error);

/* Close it after its snapshots. */
void workspace_close(struct workspace *workspace);

/*
 * Builds the indexes that are missing, and reads what followed traces hold so far. Other threads
 * may take snapshots meanwhile.
 */
bool workspace_build(struct workspace *workspace, struct progress *progress, GError **error);

/* Call after answering: fails, and drops the index, if part of one could not be read back. */
bool workspace_check(struct workspace *workspace, GError **error);

/* What the trace is called in messages. */
const char *trace_name(const struct trace *trace);

typedef struct workspace Workspace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_close)
