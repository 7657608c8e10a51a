/*
 * A file of the program's own that outlasts a full disk. When a write fails it moves to a nameless
 * file in a temporary folder, and failing that into memory. One thread writes; any may read.
 */
#pragma once

#include "parser/error.h"

#include <stdint.h>

/* Why a write failed. */
#define SCRATCH_REFUSAL                                                                     \
    "no folder has room for temporary data, and it is more than the 256 MiB that are held " \
    "in memory instead; set TMPDIR to a folder with room"

struct scratch;

/* Starts in the empty file `descriptor`, which it takes over, or nowhere if that is negative. */
struct scratch *scratch_new(int descriptor);

/* The same from nowhere, for data that can be done without: it fails rather than move to memory. */
struct scratch *scratch_new_on_disk(void);
void scratch_free(struct scratch *scratch);

/* False if there is no room anywhere. What was written before can still be read. */
bool scratch_write(struct scratch *scratch, uint64_t offset, const void *bytes, size_t size);
void scratch_truncate(struct scratch *scratch, uint64_t length);

/* Returns the number of bytes read, which is short only at the end or on a fault. */
size_t scratch_read(struct scratch *scratch, uint64_t offset, void *buffer, size_t size);
size_t file_read(int descriptor, uint64_t offset, void *buffer, size_t size);

uint64_t scratch_length(const struct scratch *scratch);

/* Whether it has left the file that it started in, which is then empty. */
bool scratch_has_moved(const struct scratch *scratch);
