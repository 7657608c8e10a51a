/* All that needs Linux: what it shows of other processes, nameless files, and its allocator. */
#pragma once

#include "parser/error.h"

#include <sys/types.h>

/* Those that this user may look into or not, as pid_t, rising. */
GArray *list_processes(void);

/* The words of its command line; NULL if it has gone. */
GStrv process_words(pid_t pid);

/* The value that it was started with; NULL if it had none. */
char *process_variable(pid_t pid, const char *name);

/* Whether it has loaded a library whose path holds this text. */
bool process_maps(pid_t pid, const char *library);

/* Whether it has exited and not been waited for. */
bool process_is_zombie(pid_t pid);

/* The regular files that it has open for writing, by paths that reach into its container. */
GPtrArray *process_written_files(pid_t pid, GError **error);

/* A file to write that not even SIGKILL leaves behind. -1 where there are none, as on NFS. */
int nameless_file_open(const char *folder, mode_t mode);

/* Fails, setting errno, if the path exists. */
bool nameless_file_name(int descriptor, const char *path);

/* Spares a large block that has not been touched yet most of its page faults. */
void prefer_huge_pages(void *memory, size_t size);

/* Tunes malloc() for blocks. Call it before threads are started. */
void keep_freed_memory(void);
