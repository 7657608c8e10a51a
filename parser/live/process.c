#include "parser/live/process.h"

#include "parser/local/linux.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* A JVM flushes every second, so one that is out of sight shows itself well within this. */
#define LONGEST_UNSEEN_SILENCE (3 * G_TIME_SPAN_SECOND)

int64_t repository_pid(const char *folder)
{
    static const char shape[] = "0000_00_00_00_00_00_";
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    for (size_t i = 0; i < strlen(shape); i++)
        if (shape[i] == '0' ? !g_ascii_isdigit(name[i]) : name[i] != shape[i])
            return 0;
    int64_t pid = g_ascii_strtoll(name + strlen(shape), NULL, 10);
    return pid > 0 && pid <= INT32_MAX ? pid : 0;
}

bool process_exists(int64_t pid)
{
    return (kill((pid_t)pid, 0) == 0 || errno == EPERM) && !process_is_zombie((pid_t)pid);
}

void process_check(struct process *process, int64_t silence)
{
    if (process->is_foreign || process->is_dead)
        return;
    if (process_exists(process->pid))
        process->was_seen = true;
    else
        process->is_dead = process->was_seen || silence > LONGEST_UNSEEN_SILENCE;
}
