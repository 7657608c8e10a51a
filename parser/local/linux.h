/* What the system shows of other processes. This is the only file that needs Linux. */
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

/* The regular files that it has open for writing, by paths that reach into its container. */
GPtrArray *process_written_files(pid_t pid, GError **error);
