/* The tables of a recording's or a log's memory. */
#pragma once

#include "index/profile/frames.h"
#include "index/profile/kinds.h"
#include "viewer/screen/views/memory/page.h"

enum listing_kind {
    LISTING_CLASSES,
    LISTING_SITES,
    LISTING_THREADS,
    LISTING_OLD,
    LISTING_LIVE,
    LISTING_FOOTPRINT,
    LISTING_MALLOC,
    LISTING_KINDS
};

enum {
    MOST_LISTED = 1000,
    SPARKLINE_WIDTH = 10
};

/* Where a row leads. Each may be NULL. */
struct lead {
    char *group;   /* of old objects, to list next */
    char *type;    /* of its events, if they have just one */
    char *term;    /* the filter for those */
    char *details; /* for a pager */
};

struct listing_question {
    enum listing_kind kind;
    uint32_t jvm_id;
    char *group; /* lists these old objects; NULL for their groups */
    struct frame_book *book;
};

struct listing {
    struct page_table page;
    GArray *leads;      /* struct lead, one per row */
    const char *remedy; /* if the JVM has no events for it at all */
};

/* Whether the JVM has events for it. */
bool listing_exists(const struct snapshot *snapshot, uint32_t jvm_id, enum listing_kind kind);

struct listing listing_compute(struct job *job, const struct listing_question *question);
void listing_clear(struct listing *listing);

/* The rest is for the makers of each kind. */

struct listing_maker {
    struct job *job;
    const struct listing_question *question;
    struct listing *listing;
};

enum sample_kind listing_samples(enum listing_kind kind);
void list_usage(const struct listing_maker *maker);
void list_old_objects(const struct listing_maker *maker);

/* Takes what `lead` points to. */
void listing_add(struct listing *listing, const char *const *cells, const double *numbers,
                 struct lead lead);

/* Leaf first, one a line, with the application's marked. */
void append_named_stack(GString *out, const struct frame_book *book, struct named_stack stack);

/* Appends trace text and a line break. */
void append_line(GString *out, const char *label, const char *text);

/* One glyph for each of SPARKLINE_WIDTH values; blank for NaN. */
struct spelling spell_sparkline(const double *values);

static inline const char *or_unknown(const char *text)
{
    return text ? text : "(unknown)";
}
