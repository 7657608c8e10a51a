/* Finds what a running JVM is writing, by looking at it. Nothing is sent to the process. */
#pragma once

#include "parser/local/linux.h"

struct local_jvm {
    pid_t pid;
    char *program;    /* its main class, jar or module */
    char *repository; /* the folder of its JFR chunks; NULL if it is not recording to disk */
    GPtrArray *logs;  /* the paths of its GC and safepoint logs */
};

/* Fails if the process cannot be seen or is no JVM. */
struct local_jvm *local_jvm_find(pid_t pid, GError **error);
void local_jvm_free(struct local_jvm *jvm);

/* struct local_jvm: all that this user can see. */
GPtrArray *local_jvms(void);

typedef struct local_jvm LocalJvm;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LocalJvm, local_jvm_free)
