/* The time that one side of a comparison covers, which may have gaps. */
#pragma once

#include "index/compare/comparison.h"

struct extent {
    GArray *stretches;
    int64_t length; /* 0 if its traces have no clock that counts time */
    bool is_sliced;
};

/*
 * What the side's chunks cover of its selection, counting only traces in the format of `example`
 * unless that is NULL: a log may run for days around a recording of a minute.
 */
struct extent extent_of(const struct comparison_query *query, enum side side,
                        const struct block_ref *example);
void extent_clear(struct extent *extent);

/* Which of the SLICES equal parts holds the moment, or is nearest to it; or NO_SLICE. */
unsigned extent_slice(const struct extent *extent, int64_t ts);

/* Some of the events that make up a side. */
struct piece {
    struct selection selection;
    int sign; /* -1 if they are to be taken away from the piece before */
};

enum {
    MOST_PIECES = 2
};

/* Returns how many there are. */
unsigned side_pieces(const struct comparison_query *query, enum side side,
                     struct piece pieces[MOST_PIECES]);

typedef struct extent Extent;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extent, extent_clear)
