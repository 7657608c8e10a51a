/* Keeps the slices of each track properly nested: any two lie apart, or one within the other. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct nesting;

/* Tracks count from 0. Beyond one a track, about `most_remembered` slices are kept in mind. */
struct nesting *nesting_new(uint32_t track_count, size_t most_remembered);
void nesting_free(struct nesting *nesting);

/*
 * Takes a slice if it is sure to nest. It is meant for slices in the order of their ends, inner
 * ones first; others, and those that start among forgotten ones, may be refused although they fit.
 */
bool nesting_admit(struct nesting *nesting, uint32_t track, int64_t start, int64_t end);

typedef struct nesting Nesting;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nesting, nesting_free)
