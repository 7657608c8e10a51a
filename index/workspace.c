#include "index/workspace.h"

#include "index/follower.h"
#include "index/ingest/builder.h"
#include "index/store/blobs.h"
#include "index/store/catalog_file.h"
#include "parser/input.h"
#include "parser/local/linux.h"

enum {
    /* Below this, the whole index takes a moment and makes the next command quicker. */
    PARTIAL_INDEX_BYTES = 8 << 20,
    MOST_SHARED_TRACES = 16 /* each takes a file descriptor per worker */
};

const char *trace_name(const struct trace *trace)
{
    return strcmp(trace->operand, "-") == 0 ? "standard input" : trace->operand;
}

/* `sibling` is as for catalog_new(). The trace gets a catalog, if only an empty one. */
static bool load_index(struct trace *trace, const struct catalog *sibling, bool may_cache)
{
    trace->catalog = catalog_new(sibling);
    trace->store = may_cache ? cache_open(&trace->key) : NULL;
    if (trace->store && !catalog_load(trace->catalog, trace->store, trace->needed_types)) {
        g_clear_pointer(&trace->store, store_close);
        catalog_free(trace->catalog);
        trace->catalog = catalog_new(sibling);
    }
    trace->is_indexed = trace->is_cached = trace->store != NULL;
    return trace->is_cached;
}

static bool open_trace(struct trace *trace, const struct catalog *sibling,
                       const struct workspace_options *options, GError **error)
{
    if (options->following != FOLLOW_ALL && !cache_key_read(&trace->key, trace->operand, error))
        return false;
    trace->is_followed = options->following != FOLLOW_NOTHING && !trace->key.name;
    trace->needed_types = options->needed_types;
    bool may_cache = !options->no_cache && trace->key.name;
    if (load_index(trace, sibling, may_cache))
        return true;
    if (!options->builds_whole && (!may_cache || trace->key.trace_bytes > PARTIAL_INDEX_BYTES))
        trace->mask = options->needed_types;
    if (may_cache && !trace->mask && cache_draft_begin(&trace->draft))
        trace->store = store_create(trace->draft.path, trace->key.trace_bytes, NULL);
    if (!trace->store) {
        cache_draft_clear(&trace->draft);
        trace->store = store_create(NULL, trace->key.trace_bytes, error);
    }
    return trace->store != NULL;
}

/* Stored messages continue the operand, so a folder is always spelled without its last slash. */
static char *copy_operand(const char *operand)
{
    size_t length = strlen(operand);
    while (length > 1 && operand[length - 1] == '/')
        length--;
    return g_strndup(operand, length);
}

struct workspace *workspace_open(const char *const *operands,
                                 const struct workspace_options *options, GError **error)
{
    keep_freed_memory();
    g_autoptr(Workspace) workspace = g_new0(struct workspace, 1);
    workspace->traces = g_new0(struct trace, g_strv_length((char **)operands));
    for (; *operands; operands++) {
        struct trace *trace = &workspace->traces[workspace->trace_count++];
        trace->operand = copy_operand(*operands);
        if (!open_trace(trace, workspace->traces[0].catalog, options, error))
            return NULL;
    }
    workspace->follower = follower_new(workspace, options);
    return g_steal_pointer(&workspace);
}

void workspace_close(struct workspace *workspace)
{
    g_clear_pointer(&workspace->follower, follower_free);
    for (unsigned i = 0; i < workspace->trace_count; i++) {
        struct trace *trace = &workspace->traces[i];
        g_clear_pointer(&trace->catalog, catalog_free);
        blobs_forget(trace->store);
        g_clear_pointer(&trace->store, store_close);
        cache_draft_clear(&trace->draft);
        cache_key_clear(&trace->key);
        g_free(trace->operand);
    }
    g_free(workspace->traces);
    g_free(workspace);
}

/* A full disk can make the store leave its draft at any write, the last included. */
static void keep_index(struct trace *trace)
{
    if (!store_has_moved(trace->store) && catalog_save(trace->catalog, trace->store) &&
        store_finish(trace->store, trace->key.path, trace->key.fingerprint, NULL) &&
        !store_has_moved(trace->store))
        cache_draft_publish(&trace->draft, &trace->key);
    trace->is_cached = !trace->draft.path;
}

/* Text that was cut under its reader can look whole. */
static void note_cut(struct catalog *catalog, uint64_t bytes)
{
    g_autofree char *message = g_strdup_printf(
        ": byte %" G_GUINT64_FORMAT ": it was cut here while it was read; the rest may be missing",
        bytes);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    g_ptr_array_add(catalog->damage, catalog_keep(catalog, message));
}

/* An index is kept only if the trace did not change while it was read. */
static void end_trace(struct trace *trace)
{
    g_auto(CacheKey) now = {0};
    if (!trace->key.name || !cache_key_read(&now, trace->operand, NULL))
        return;
    if (now.trace_bytes < trace->key.trace_bytes)
        note_cut(trace->catalog, now.trace_bytes);
    if (trace->draft.path && g_strcmp0(now.fingerprint, trace->key.fingerprint) == 0)
        keep_index(trace);
}

static bool build_trace(struct trace *trace, struct progress *progress, GError **error)
{
    g_autoptr(Input) input =
        input_open(trace->operand, trace->mask, progress ? &progress->is_cancelled : NULL, error);
    g_autoptr(Writer) writer = writer_new(trace->catalog, trace->store, trace_name(trace));
    if (trace->draft.path)
        writer_keep(writer, trace->needed_types);
    g_autoptr(Builder) builder = builder_new();
    trace->is_indexed = input &&
                        builder_run(builder, input_supply(input), writer, UINT64_MAX, progress,
                                    error) == STEP_DONE &&
                        writer_finish(writer, error);
    if (trace->is_indexed)
        end_trace(trace);
    return trace->is_indexed;
}

static bool build_finished(struct workspace *workspace, struct progress *progress, GError **error)
{
    for (unsigned i = 0; progress && i < workspace->trace_count; i++)
        if (!workspace->traces[i].is_indexed)
            progress->total += workspace->traces[i].key.trace_bytes;
    for (unsigned i = 0; i < workspace->trace_count; i++)
        if (!workspace->traces[i].is_indexed && !workspace->traces[i].is_followed &&
            !build_trace(&workspace->traces[i], progress, error))
            return false;
    for (unsigned i = 0; i < MIN(workspace->trace_count, MOST_SHARED_TRACES); i++)
        if (workspace->traces[i].is_cached)
            cache_share(&workspace->traces[i].key, workspace->traces[i].store);
    return true;
}

bool workspace_build(struct workspace *workspace, struct progress *progress, GError **error)
{
    return build_finished(workspace, progress, error) &&
           (!workspace->follower || follower_catch_up(workspace->follower, progress, error));
}

bool workspace_check(struct workspace *workspace, GError **error)
{
    for (unsigned i = 0; i < workspace->trace_count; i++) {
        struct trace *trace = &workspace->traces[i];
        if (g_atomic_int_get(&trace->store->is_damaged)) {
            cache_remove(&trace->key);
            return fail(error, TINE_ERROR_FAILED,
                        "%s: its index could not be read back and has been dropped; run this again",
                        trace_name(trace));
        }
    }
    return true;
}
