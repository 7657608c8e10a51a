/*
 * Names frames and unpacks stacks, each once. A book serves one workspace, and is worth keeping
 * between questions. It only grows, and what it has handed out never moves, so one thread may read
 * that while another adds. Counted by reference.
 */
#pragma once

#include "index/model/snapshot.h"
#include "index/progress.h"

enum frame_type {
    FRAME_UNTYPED, /* also all that is not code */
    FRAME_INTERPRETED,
    FRAME_COMPILED,
    FRAME_INLINED,
    FRAME_NATIVE,
    FRAME_KERNEL,
    FRAME_TYPE_COUNT
};

/* "interpreted" and so on; "" for FRAME_UNTYPED. */
const char *frame_type_name(enum frame_type type);

enum frame_origin {
    FRAME_OF_APPLICATION, /* Java code that is not the JDK's */
    FRAME_OF_PLATFORM,    /* the JDK, the JVM, native libraries and the kernel */
    FRAME_OF_THREAD,      /* a root that stands for a thread or a pool */
    FRAME_OF_OBJECT,      /* a leaf that stands for a sample's object */
    FRAME_OF_GAP          /* "[truncated]" or "[no stack]" */
};

/* Frames with equal names and origins have one id. Overloads of a method are one method. */
struct named_frame {
    const char *name;      /* "java.util.HashMap.put:612"; trace text, so not safe to print */
    uint32_t class_length; /* of "java.util.HashMap" in the name; 0 if it has no class */
    uint32_t method;       /* the id of the same frame without a line, which may be its own */
    int32_t line;          /* 0 if it has none */
    enum frame_origin origin;
};

enum {
    FRAME_ID_BITS = 29
};

/* One level of a stack: a frame's id, with its line, and how it ran. */
struct site {
    unsigned frame : FRAME_ID_BITS;
    unsigned type : 3; /* enum frame_type */
};

static inline struct site site_of(uint32_t frame, enum frame_type type)
{
    return (struct site){frame & ((1U << FRAME_ID_BITS) - 1), type & 7U};
}

/* From the root to the leaf. A truncated one starts with "[truncated]"; none is empty. */
struct named_stack {
    const struct site *sites;
    uint32_t depth;
};

enum {
    FRAME_PAGE_BITS = 15,
    FRAME_PAGES = 1 << (FRAME_ID_BITS - FRAME_PAGE_BITS)
};

struct frame_book {
    struct named_frame *pages[FRAME_PAGES]; /* see frame_book_at() */
    struct frame_index *index;
};

struct frame_book *frame_book_new(void);
struct frame_book *frame_book_ref(struct frame_book *book);
void frame_book_unref(struct frame_book *book);

/* Replaces a book that is NULL or has grown large by a new one. Call it before each question. */
void frame_book_renew(struct frame_book **book);

/* Ids start at 1. */
static inline const struct named_frame *frame_book_at(const struct frame_book *book, uint32_t id)
{
    return &book->pages[id >> FRAME_PAGE_BITS][id & ((1U << FRAME_PAGE_BITS) - 1)];
}

/* Above every id handed out so far, for sizing arrays. */
uint32_t frame_book_size(struct frame_book *book);

/* The id of a frame that is not code, such as a thread's root. */
uint32_t frame_book_label(struct frame_book *book, enum frame_origin origin, const char *name);

/* The id of a method without a line, given by name rather than found in a stack. */
uint32_t frame_book_method(struct frame_book *book, enum frame_origin origin, const char *name,
                           size_t class_length);

/* Fills `stacks` for the `count` stack ids, quickest if those rise. False if it was cancelled. */
bool frame_book_unpack(struct frame_book *book, const struct snapshot *snapshot,
                       const uint64_t *ids, size_t count, struct named_stack *stacks,
                       struct progress *progress);

/* The application frame nearest to the leaf, with its line, or NULL if there is none. */
const struct named_frame *first_application_frame(const struct frame_book *book,
                                                  struct named_stack stack);

typedef struct frame_book FrameBook;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrameBook, frame_book_unref)
