/* Decodes chunks of events into a batch, and notes the starts and stops among them. */
#pragma once

#include "parser/tuningfork/edges.h"
#include "parser/tuningfork/feed.h"

/* A chunk of events, and what decoding it found. */
struct event_chunk {
    struct feed_chunk chunk;
    uint32_t feedlet;                  /* its index in the feed */
    size_t edges_end;                  /* how many edges it and the chunks before it have */
    int64_t least_tick, greatest_tick; /* the wrong way round if it has no events */
    bool is_cut;                       /* some of its events could not be read */
};

/* Chunks that are decoded together. The ordinals of its edges count from its first event. */
struct feed_piece {
    GArray *chunks; /* struct event_chunk */
    struct edge *edges;
    size_t edge_count, edge_capacity;
};

void events_decode(const struct feed *feed, struct feed_piece *piece, struct batch *batch);

/* Whether the chunk's feedlet has a name and all its types are defined. It does not decode them. */
bool events_are_defined(const struct feed *feed, const struct event_chunk *chunk);
