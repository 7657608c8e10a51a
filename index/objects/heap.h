/* The objects of one traced run, each with its birth and its death. All times are in bytes. */
#pragma once

#include "index/query/scan.h"

#define NEVER INT64_MIN
#define NO_OBJECT UINT32_MAX

enum {
    NAME_BITS = 30
};

/* There can be tens of millions, so it is kept to 32 bytes. */
struct object {
    int64_t born;
    int64_t died;        /* the last moment at which it was known to be reachable; or NEVER */
    uint32_t collection; /* see object_collected() */
    uint32_t size;
    unsigned type : NAME_BITS; /* in heap.names, as is the site */
    bool is_boot : 1;
    bool matches : 1; /* the filter lets its allocation through */
    unsigned site : NAME_BITS;
    bool is_exact : 1;
    bool is_immortal : 1;
};

/* It never changes, so any thread may read it. Counted by reference. */
struct heap {
    struct snapshot *snapshot;
    const struct block_ref *first_block; /* names the run's trace, chunk and JVM */
    int64_t word_bytes, start, end;
    struct object *objects; /* by birth */
    uint32_t count, boot_count;
    /* For heap_find(): the first object of each 2^bucket_shift bytes, from the first birth on. */
    uint32_t *buckets;
    uint32_t bucket_count;
    unsigned bucket_shift;
    GArray *exact_points; /* int64_t, rising: where the roots were scanned */
    GArray *death_times;  /* int64_t: NEVER, and then the time of each run of deaths */
    GPtrArray *names;     /* the first is NULL */
    int64_t allocated_bytes, boot_bytes;
    int64_t unknown_fates;  /* objects without a death record */
    int64_t unknown_deaths; /* death records without an object */
    int64_t collections;    /* but for the one at exit */
    int64_t gaps;           /* jumps in the ids, where allocation lines were lost */
};

/* const struct block_ref: the first block of each run that has objects. */
GPtrArray *heap_runs(const struct snapshot *snapshot);

/* The selection sets object.matches; its time range is ignored. Partial if it was cancelled. */
struct heap *heap_load(const struct snapshot *snapshot, const struct block_ref *run,
                       const struct selection *selection, struct progress *progress);
struct heap *heap_ref(struct heap *heap);
void heap_unref(struct heap *heap);

/* The index of the first object born at or after the moment; heap.count if there is none. */
uint32_t heap_seek(const struct heap *heap, int64_t moment);

/* The index of the object with this id, or NO_OBJECT. */
uint32_t heap_find(const struct heap *heap, uint64_t id);

/* The mean distance between exact points, below which lifetimes mean nothing; NEVER if unknown. */
int64_t heap_resolution(const struct heap *heap);

/* An object without a death record is taken to live to the end. */
int64_t object_lifetime(const struct heap *heap, const struct object *object);

/* Whether it has a death record, but was still reachable when the roots were last scanned. */
bool object_is_survivor(const struct heap *heap, const struct object *object);

/* When the collector found it dead; or NEVER. */
static inline int64_t object_collected(const struct heap *heap, const struct object *object)
{
    return g_array_index(heap->death_times, int64_t, object->collection);
}

static inline int64_t object_id(const struct heap *heap, const struct object *object)
{
    return object->born / heap->word_bytes;
}

/* Only early releases declare boot objects, but any id below the first allocation's is one. */
static inline bool heap_is_boot_id(const struct heap *heap, uint64_t id)
{
    return (int64_t)id * heap->word_bytes < heap->start;
}

static inline const char *heap_name(const struct heap *heap, uint32_t name)
{
    return heap->names->pdata[name];
}

enum {
    MOST_HEAP_FIELDS = 6
};

/* Reads some fields of the run's events of one kind, a block at a time and in file order. */
struct heap_reader {
    const struct heap *heap;
    enum event_role role;
    const char *fields[MOST_HEAP_FIELDS + 1]; /* ends with NULL */
    struct progress *progress;
    /* The caller sets those above and zeroes these. */
    unsigned next_block, blocks_read;
    const struct block_ref *ref;
    uint32_t rows;
    uint64_t *ts, *values[MOST_HEAP_FIELDS];
};

bool heap_reader_next(struct heap_reader *reader);
void heap_reader_clear(struct heap_reader *reader);

typedef struct heap Heap;
typedef struct heap_reader HeapReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heap, heap_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeapReader, heap_reader_clear)
