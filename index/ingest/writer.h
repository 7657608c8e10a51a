/* Adds decoded batches to an index, in file order, which makes every id the same in every run. */
#pragma once

#include "index/store/catalog.h"
#include "index/store/draft.h"
#include "parser/type_mask.h"

struct keeper;
struct writer;

/* `operand` is left out of stored messages, so that they suit any spelling of the path. */
struct writer *writer_new(struct catalog *catalog, struct store *store, const char *operand);
void writer_free(struct writer *writer);

/* Makes it the writer of a followed trace, before the first batch. It owns the keeper. */
struct keeper *writer_follow(struct writer *writer, uint64_t retained_bytes);

/*
 * Makes it the writer of an index that is to be kept, before the first batch. All blocks are listed
 * in the file, and those of `needed_types`, which is borrowed, in the catalog too.
 */
void writer_keep(struct writer *writer, const struct type_mask *needed_types);

/* Call it after the last batch, unless the trace is followed. */
bool writer_finish(struct writer *writer, GError **error);

void writer_set_format(struct writer *writer, const char *format);

/* Whether anything has been added since the last call. */
bool writer_take_news(struct writer *writer);

/* Readers of the catalog see the batch's blocks only once all that they refer to is stored. */
bool writer_add(struct writer *writer, const struct batch *batch, const GPtrArray *drafts,
                const uint64_t *digests, GError **error);

typedef struct writer Writer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)
