/* What every C test starts from: private folders, the project's files, and opened traces. */
#pragma once

#include "index/model/snapshot.h"

/* Replaces g_test_init(). Fixes the locale and zone, and gives each test empty XDG folders. */
void test_init(int *argc, char ***argv);

/*
 * Calls `check` with the seeds below `count`, and names the seed if one aborts. Running the program
 * with `-m thorough` takes a hundred times as many.
 */
void test_each_seed(uint32_t count, void (*check)(uint32_t seed));

/* The path of a file of the source tree, such as "sample/orders.jfr". It is never freed. */
const char *test_source_path(const char *name);

/* The same under $TINE_CORPUS, such as "jfr/COUNTS.tsv". Without it, skips the test: NULL. */
const char *test_corpus_path(const char *name);

/* The same in a folder that is removed when the test ends. */
const char *test_scratch_path(const char *name);

/* Writes a scratch file in place, so that an existing one keeps its inode. Returns its path. */
const char *test_write_file(const char *name, const void *bytes, size_t length);

GBytes *test_read_file(const char *path);

struct test_trace {
    struct workspace *workspace;
    struct snapshot *snapshot;
    bool was_cached; /* whether the first trace had an index already */
};

/* Opens and indexes the operands, which end with NULL. `options` may be NULL. */
struct test_trace *test_trace_try(const char *const *operands,
                                  const struct workspace_options *options, GError **error);

/* The same for one file, which must open. */
struct test_trace *test_trace_open(const char *path);
void test_trace_close(struct test_trace *trace);

typedef struct test_trace TestTrace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestTrace, test_trace_close)
