/* Compressed files and archives, opened through libarchive. */
#pragma once

#include "parser/source.h"

struct wrapper;

/*
 * NULL if the source is not wrapped. `outer` is the wrapper that the source came out of, or NULL;
 * it must outlive this one, and they share one limit on how far the file may expand.
 */
struct wrapper *wrapper_open(struct source *source, struct wrapper *outer);
void wrapper_close(struct wrapper *wrapper);

/*
 * The next file inside, which ends the previous one where it stands. NULL after the last, with
 * `error` set if the wrapper is damaged or past a limit.
 */
struct source *wrapper_next(struct wrapper *wrapper, GError **error);

/* After an error of wrapper_next(): whether it may yet find more members. */
bool wrapper_can_go_on(const struct wrapper *wrapper);

/* How many bytes of the wrapped source have been read. */
uint64_t wrapper_offset(const struct wrapper *wrapper);
