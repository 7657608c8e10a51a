/* What every input format provides. Readers know nothing of threads, SQLite or the screen. */
#pragma once

#include "parser/source.h"
#include "parser/type_mask.h"

enum {
    SMALL_TASK_BYTES = 1 << 20
};

/* The slow part of reading a batch. It may run on any thread, beside other tasks. */
struct task {
    void (*decode)(struct task *task, struct batch *batch);
    /*
     * Optional: the part that depends on earlier tasks. It follows `decode`, in file order and on
     * one thread. For as long as it returns true, it is called again with a new batch.
     */
    bool (*finish)(struct task *task, struct batch *batch);
    void (*free)(struct task *task);
    bool is_small; /* it reads no more than SMALL_TASK_BYTES */
};

enum step {
    STEP_MORE,
    /* Only while the source grows. Every task so far is over before the next step is taken. */
    STEP_WAITING,
    STEP_DONE,
    STEP_FAILED
};

/* What a format can say of a growing source once all that is there has been read. */
struct outlook {
    bool is_whole;            /* nothing more is due, though more could be appended */
    bool is_last;             /* its writer has said that no other file follows */
    int64_t start_ts, end_ts; /* if its writer starts each file where the last ended; else 0 */
};

/* The first member of each format's own state. */
struct reader {
    const struct format *format;
    struct source *source;
    const struct type_mask *mask; /* the types to decode; the others may be only counted */
    uint64_t offset;              /* how far it has got */
    struct outlook outlook;
};

enum {
    PROBE_BYTES = 64 * 1024
};

struct format {
    const char *name;
    size_t reader_size; /* zeroed and owned by the caller */
    bool can_grow;      /* its reader waits at the end of a source that is growing */
    /* One of these recognises it: a signature, or failing that a search through the source. */
    bool (*probe)(const uint8_t *head, size_t length);
    bool (*search)(struct source *source);
    /* Starts the next batch, and may leave the rest of it to a task. Damage is not failure. */
    enum step (*step)(struct reader *reader, struct batch *batch, struct task **task,
                      GError **error);
    void (*close)(struct reader *reader);
};

/* The first member of whatever gives a trace's batches, from any number of readers. */
struct supply {
    enum step (*step)(struct supply *supply, struct batch *batch, struct task **task,
                      GError **error);
    const char *format; /* of the latest batch; NULL before the first */
    uint64_t offset;    /* bytes read so far, as they are on disk */
};

/* A reader for whichever format the source is in, judged by content; NULL if it is in none. */
struct reader *reader_open(struct source *source, const struct type_mask *mask);

/* The same for formats that have no signature. Try it last: it would see into an archive. */
struct reader *reader_search(struct source *source, const struct type_mask *mask);
void reader_close(struct reader *reader);

/* Call before a step. Where a chunk of another JFR format is next, replaces the reader. */
struct reader *reader_hand_over(struct reader *reader);

/* Why reader_open() refused the source, for a message. */
const char *reader_refusal(struct source *source);
