/* The thread dumps inside a recording: HotSpot's text, taken apart. */
#pragma once

#include "index/query/selection.h"

#define THREAD_DUMP_TYPE "jdk.ThreadDump"

enum lock_relation {
    LOCK_HELD,
    LOCK_RELEASED,    /* printed as locked, but given up inside Object.wait() */
    LOCK_ENTERING,    /* a monitor that the thread is blocked on */
    LOCK_PARKED,      /* the blocker of a park: a lock, but as often an idle queue's condition */
    LOCK_WAITING,     /* for a notification */
    LOCK_INITIALIZING /* for another thread to initialize the class; it has no address */
};

struct dump_lock {
    enum lock_relation relation;
    uint64_t address; /* means something only within one dump, as objects move; 0 if unknown */
    const char *class_name;
    unsigned depth; /* of its frame; the number of frames for an ownable synchronizer */
};

struct dump_frame {
    const char *method; /* "java.util.HashMap.put" */
    int line;           /* 0 if unknown */
    bool is_native, is_application;
};

struct dump_thread {
    const char *name;
    int64_t java_id, os_id; /* 0 if it has none, as with the JVM's own threads */
    int64_t cpu;            /* nanoseconds since it started; negative before JDK 11 */
    enum state state;
    const char *status; /* "TIMED_WAITING (parking)"; "runnable" for the JVM's own threads */
    GArray *frames;     /* struct dump_frame, leaf first; a mounted virtual thread's come first */
    GArray *locks;      /* struct dump_lock, by depth */
    const struct dump_lock *awaited; /* what it is stopped at, or NULL */
    /*
     * Who holds that, or NULL. Recordings name the owner of a java.util.concurrent lock only when
     * it is part of a deadlock.
     */
    const struct dump_thread *holder;
    unsigned waiters;   /* the threads whose `holder` this is */
    bool is_deadlocked; /* on a cycle of holders, not merely behind one */
};

/* Equal texts within one dump have equal pointers. */
struct thread_dump {
    GPtrArray *threads; /* struct dump_thread, as printed */
    /* Each is a GPtrArray of threads: each waits for the next, and the last for the first. */
    GPtrArray *deadlocks;
    GStringChunk *strings;
};

/* Where a dump is. They can be megabytes each, so they are read one at a time. */
struct dump_place {
    int64_t ts;
    uint32_t jvm_id;
    uint64_t text_id;
};

/* struct dump_place, in order of time, of the dumps taken in from <= ts < to. */
GArray *dumps_list(const struct snapshot *snapshot, int64_t from, int64_t to);

struct thread_dump *dump_read(const struct snapshot *snapshot, const struct dump_place *place);

/* Takes any bytes. Lines that it does not know are passed over. */
struct thread_dump *dump_parse(const char *text, size_t length);
void dump_free(struct thread_dump *dump);

/* The first frame of the application at or below `depth`, or NULL. */
const struct dump_frame *dump_application_frame(const struct dump_thread *thread, unsigned depth);

/* Where the thread took the lock at that address, or NULL. */
const struct dump_lock *dump_held_lock(const struct dump_thread *thread, uint64_t address);

typedef struct thread_dump ThreadDump;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadDump, dump_free)
