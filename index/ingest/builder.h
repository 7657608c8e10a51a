/* Reads a trace into an index: tasks decode side by side, and the calling thread writes. */
#pragma once

#include "index/ingest/writer.h"
#include "index/progress.h"
#include "parser/format.h"

/* The decoding threads. One can serve any number of traces in turn. */
struct builder;

struct builder *builder_new(void);
void builder_free(struct builder *builder);

/*
 * Writes the supply's batches until it waits, ends or fails; or, with STEP_MORE, until it has read
 * `most_bytes`. No task is left running.
 */
enum step builder_run(struct builder *builder, struct supply *supply, struct writer *writer,
                      uint64_t most_bytes, struct progress *progress, GError **error);

typedef struct builder Builder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)
